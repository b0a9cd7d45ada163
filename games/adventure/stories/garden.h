! The garden, the well and the goat.

Outdoors Garden "Kitchen Garden"
  with name 'garden',
       description "Four rows of cabbages lean away from the prevailing wind. A scarecrow in the
           full dress uniform of the Board watches over them, and has kept off everything but
           the birds. The yard is west, a well stands to the south, and a paddock lies east.",
       exits "You can go west, south or east.",
       w_to Yard, s_to WellHead, e_to Paddock;

Prop -> "cabbages"
  with name 'cabbages' 'cabbage' 'rows' 'row',
       description "They come ready salted. Even the goat has left them alone.",
       heft "Nobody on the island will eat them.",
  has  pluralname;

Prop -> "scarecrow"
  with name 'scarecrow' 'uniform' 'dress' 'pockets' 'pocket',
       description "Its pockets are empty. To judge by the cuffs, it outranks you.",
       heft "It has not been relieved.",
       before [; Talk: "It is the most sympathetic hearing you have had from the Board."; ];

Distant -> "birds"
  with name 'birds' 'bird' 'sparrows',
       description "Sparrows, nesting in the scarecrow's hat.",
  has  pluralname;

Way -> "yard"
  with name 'yard', description "It is to the west.", leads w_obj;

Way -> "well"
  with name 'well', description "It is to the south.", leads s_obj;

Way -> "paddock"
  with name 'paddock', description "It is to the east, and has a goat in it.", leads e_obj;

Object -> turnip "turnip"
  with name 'turnip' 'fat' 'vegetable',
       award TOOK_TURNIP,
       initial "One fat turnip is shouldering its way out of the ground.",
       description "Purple, white and hard as a cannonball. Only a goat could love it.",
       before [;
        Pull, Dig: <<Take self>>;
        Eat, Taste: "You have seen what this island does to teeth. Save it for a goat.";
        Use, Drop, Wave, ThrowAt: if (TestScope(goat)) <<Give self goat>>;
       ];

Outdoors WellHead "Well Head"
  class Peril,
  with description [;
        print "A round well opens at your feet, with a stout iron bar fixed across the top.
            Nettles grow all round it, except where somebody has recently been dragged through
            them. ";
        if (Done(TIED_ROPE)) "You can climb down the rope into the dark, or go north to the
            garden.";
        "To go down without a rope tied to the bar would be a fatal drop. The garden is north.";
       ],
       exits "The garden is north, and the well leads down.",
       n_to Garden,
       d_to [;
        if (Done(TIED_ROPE)) return WellBottom;
        return self.risk();
       ],
       before [; Jump: <<JumpIn well>>; ],
       warning "You look down thirty feet of nothing, and stop. Mr Pascoe was lucky to break only
           a leg. Tie a rope to the bar first: if you go down again without one, you will die.",
       ending "You go down the well much faster than the Board recommends. Mr Pascoe landed on
           his leg; you use your head.";

Way -> well "well"
  with name 'well' 'round' 'shaft' 'drop',
       description "Thirty feet deep and very dark. Something at the bottom seems to be smiling.",
       leads d_obj,
       before [;
        JumpIn:
            if (Done(TIED_ROPE)) print "You think better of it, and use the rope.^";
            <<Go d_obj>>;
        Receive, ThrownAt:
            if (noun == rope) <<Tie rope bar>>;
            "Enough has gone down that well already.";
       ];

Prop -> bar "iron bar"
  with name 'bar' 'iron' 'stout',
       description "Solid as the island. It is worn bright where a rope used to be tied.",
       before [; Tie, Use: if (TestScope(rope)) <<Tie rope self>>; "You need a rope."; ];

Prop -> "nettles"
  with name 'nettles' 'nettle',
       description "The flattened strip is one keeper wide.",
       heft "Ow.",
       before [; Touch: "Ow."; ],
  has  pluralname;

Way -> "garden"
  with name 'garden', description "It is to the north.", leads n_obj;

Room WellBottom "Bottom of the Well"
  with description "You stand shin-deep in the island's drinking water. Ferns grow from the wall,
           and a frog regards your lantern with the air of a householder disturbed twice in one
           week. The remains of a bucket show where Mr Pascoe landed. The rope leads up.",
       exits "The only way is up.",
       u_to WellHead, out_to WellHead,
  has  ~light;

Prop -> "water"
  with name 'water' 'drinking' 'well',
       description "Clear and cold, with your boots in it.",
       before [; Drink, Taste: "Not now that you know."; ];

Prop -> "ferns"
  with name 'ferns' 'fern',
       description "They have the only sheltered spot on the island.",
       heft "You leave them to it.",
  has  pluralname;

Prop -> "frog"
  with name 'frog',
       description "It is waiting for you to go.",
       heft "It is suddenly somewhere else.",
       before [; Talk: "The frog swallows, and lets the remark pass."; ];

Prop -> "bucket"
  with name 'bucket' 'remains' 'of',
       description "Now more of a tray.",
       heft "It will never hold anything again.";

Way -> "rope"
  with name 'rope',
       description "It leads up, you are glad to see.",
       heft "It is tied at the top, which is the point of it.",
       leads u_obj;

Object -> teeth "false teeth"
  with name 'false' 'teeth' 'set' 'of' 'dentures' 'tooth',
       award TOOK_TEETH,
       article "a set of",
       initial "A set of false teeth grins up at you from the water.",
       description "Walrus ivory, engraved: ~If found, give to J. Pascoe.~",
       before [;
        Wear, Eat: "You have your own.";
        Use: if (UsedOn(pascoe)) <<Give self pascoe>>;
       ],
  has  pluralname;

Outdoors Paddock "Paddock"
  with name 'paddock',
       description "Everything in this paddock has been eaten down to the ground, including most
           of the gate. A tin trough survives, with tooth marks. The garden is west. To the
           north, a narrow gap in the wall is the only way out to the headland.",
       exits "You can go west or north.",
       w_to Garden,
       n_to [;
        if (Done(FED_GOAT)) return Headland;
        "The goat lowers her horns and returns you to the middle of the paddock. She looks
        hungry enough to take a bribe.";
       ];

Prop -> "gate"
  with name 'gate' 'hinges',
       description "Two hinges and a memory.",
       before [; Open, Close: "There is not enough of it left."; ];

Prop -> "trough"
  with name 'tin' 'trough' 'tooth' 'marks',
       description "Empty, but for one very old shred of turnip peel.",
       before [; Receive: <<Give noun goat>>; ];

Way -> "gap"
  with name 'narrow' 'gap' 'headland',
       description "It leads north, and is exactly one goat wide.",
       leads n_obj;

Way -> "garden"
  with name 'garden', description "It is to the west.", leads w_obj;

Object -> goat "goat"
  with name 'goat' 'commodore' 'nanny' 'hungry' 'horns' 'collar',
       describe [;
        if (Done(FED_GOAT)) "^The goat is in a corner, working through the turnip.";
        "^A hungry goat stands squarely in the gap.";
       ],
       description [;
        print "Her collar says THE COMMODORE. ";
        if (Done(FED_GOAT)) "She has no further interest in you.";
        "She is staring past you at the garden, where the turnips grow.";
       ],
       before [;
        Talk: "~Meh,~ says the goat.";
        Push, Pull, Take, Climb, Enter, JumpOver, Poke, Touch:
            "The goat shows you the top of her head, and you reconsider.";
       ],
       life [;
        Give, Show, ThrowAt:
            if (noun ~= turnip) "The goat tastes ", (the) noun, " and declines. She is holding
                out for a turnip.";
            remove turnip;
            Achieved(FED_GOAT);
            "The goat accepts the turnip as no more than her due, and carries it off to a corner.
            The way north is clear.";
        Attack: "She would win.";
        default: "~Meh,~ says the goat.";
       ],
  has  animate female;
