! The shore: from the causeway to the top of the cliff.

Object letter "letter"
  with name 'letter' 'orders' 'paper' 'board',
       description "~You will proceed to the Tidewater Light, learn from the keeper, Mr Pascoe,
           why it is out, and light it. He lives in the cottage beside the tower. The Board
           reminds you that drowning is at your own expense.~";

Outdoors Causeway "Causeway"
  with description "You stand at the island end of a mile of wet cobbles. To the south the tide
           has just closed over the rest, so that settles that. A tarred post marks where the
           road used to be. The lighthouse shows dimly through the fog, and a slipway rises to
           the north.",
       exits "The only way is north.",
       n_to Slipway,
       s_to "The causeway is under four feet of sea until morning. The only way is north.";

Prop -> "cobbles"
  with name 'cobbles' 'cobble' 'causeway' 'road' 'wet',
       description "Laid by monks, who had a use for suffering.",
       heft "The monks laid them to stay.",
  has  pluralname;

Prop -> "tarred post"
  with name 'tarred' 'post',
       description "A line is painted on it, marked HIGH WATER. You have to look up to read it.";

Way -> "slipway"
  with name 'slipway' 'slip',
       description "It leads north, out of the wet.",
       leads n_obj;

Object -> lantern "storm lantern"
  with name 'storm' 'lantern' 'lamp',
       parse_name [;
        if (real_location == LampRoom) return NamesExcept(self, 'lamp');
        return -1;
       ],
       award TOOK_LANTERN,
       initial "A storm lantern hangs on the post, unlit.",
       description [;
        if (self has light) "It burns steadily, and has oil enough for the night.";
        "A sound lantern, full of oil. All it needs is a match.";
       ],
       before [;
        Burn, SwitchOn, Use:
            if (self has light) {
                if (action == ##Use && UsedOn(great_lamp)) <<Burn great_lamp>>;
                "The lantern is already lit.";
            }
            if (~~InHand(matches)) "You need matches for that. A kitchen would have some.";
            InHand(self);
            give self light;
            Achieved(LIT_LANTERN);
            "The third match takes. The lantern burns with a steady yellow flame.";
        SwitchOff, Blow:
            if (self has light) "You were sent here to light things. You leave it burning.";
            "It is not lit.";
        Fill: "The lantern is full already.";
        Open, Empty, EmptyT: "Its spoonful of oil is best left where it is.";
        Rub: "No one comes out.";
       ];

Outdoors Slipway "Slipway"
  with description "A stone ramp, green with weed, runs up out of the sea. Someone has stacked
           lobster pots here and someone else, probably the sea, has unstacked them. A boathouse
           stands to the west and a beach curves away east. A path climbs north toward the
           lighthouse. The causeway is south.",
       exits "You can go north, south, east or west.",
       n_to CliffPath, u_to CliffPath, s_to Causeway, e_to Beach, w_to Boathouse, in_to Boathouse;

Prop -> "ramp"
  with name 'stone' 'ramp' 'slipway' 'slip' 'green' 'weed',
       description "Between the slope and the weed, it is well named.";

Prop -> "lobster pots"
  with name 'lobster' 'pots' 'pot',
       description "Empty. The lobsters have been through this before.",
       heft "They are tangled into one enormous pot.",
  has  pluralname;

Way -> "boathouse"
  with name 'boathouse', description "A low building to the west, with no door.", leads w_obj;

Way -> "beach"
  with name 'beach', description "It lies to the east.", leads e_obj;

Way -> "path"
  with name 'path', description "It climbs north, steeply.", leads n_obj;

Way -> "causeway"
  with name 'causeway', description "What is left of it lies south.", leads s_obj;

Room Boathouse "Boathouse"
  with name 'boathouse',
       description "The station's boat lies upside down on two trestles, with a hole in her that
           you could pass a sheep through. Tins of paint stand ready for the day when that is
           the main problem. A ladder leads up to a loft, and the slipway is east.",
       exits "You can go up or east.",
       e_to Slipway, out_to Slipway, u_to NetLoft;

Prop -> "boat"
  with name 'boat' 'hole' 'trestles' 'trestle' 'station^s',
       description "Her name is Perseverance. She is past mending, and you are not leaving.",
       heft "She is comfortable where she is.",
       before [; Enter, Mend, Use: "She will not float again, and your work is ashore."; ];

Prop -> "tins of paint"
  with name 'tins' 'tin' 'of' 'paint',
       description "White, white, white and, for special occasions, off-white.",
       heft "They are stuck to the floor with paint.",
       before [; Open: "They have painted themselves shut."; ],
  has  pluralname;

Way -> "ladder"
  with name 'ladder' 'loft',
       description "It goes up to the loft.",
       heft "It is nailed in place.",
       leads u_obj;

Way -> "slipway"
  with name 'slipway', description "It is outside, to the east.", leads e_obj;

Object -> boathook "boathook"
  with name 'boathook' 'hook' 'pole' 'long',
       initial "A long boathook leans in the corner.",
       description "Twelve feet of ash with a brass hook, for things that are out of reach.",
       before [;
        Use, Wave, Swing:
            if (UsedOn(nest) || (UsedOn(prism) && prism in nest)) <<Poke nest self>>;
            if (second) <<Poke second self>>;
       ];

Room NetLoft "Net Loft"
  with name 'loft',
       description "Herring nets hang from the rafters in brown folds, and you move among them
           with some sympathy for the herring. A gull has got in through the broken skylight and
           is pretending that it meant to. The ladder leads down to the boathouse.",
       exits "The only way is down.",
       d_to Boathouse, out_to Boathouse;

Prop -> "nets"
  with name 'herring' 'nets' 'net' 'folds' 'brown',
       description "More hole than is usual, even for nets.",
       heft "They come apart in your fingers.",
  has  pluralname;

Distant -> "skylight"
  with name 'broken' 'skylight' 'rafters' 'rafter' 'roof',
       description "A gull-sized gap among the rafters.";

Distant -> "gull"
  with name 'gull' 'seagull' 'bird',
       description "It looks you over for sandwiches, and loses interest.";

Way -> "ladder"
  with name 'ladder' 'boathouse', description "It goes down to the boathouse.", leads d_obj;

Object -> rope "rope"
  with name 'rope' 'coil' 'of' 'stout' 'line' 'knot',
       award TOOK_ROPE,
       article "a coil of",
       initial "A coil of stout rope lies on the floor.",
       describe [;
        if (Done(TIED_ROPE)) "^Your rope is tied to the bar and hangs down the well.";
       ],
       description [;
        if (Done(TIED_ROPE)) "It is tied fast to the bar, and will bear you down the well.";
        "Thirty feet of sound manila. Tied to something solid, it would bear your weight.";
       ],
       before [;
        if (Done(TIED_ROPE)) switch (action) {
            ##Climb, ##Use, ##Enter: <<Go d_obj>>;
            ##Take, ##Remove, ##Untie, ##Pull:
                "It is the best knot you ever tied. You leave it be.";
            ##Tie, ##Insert, ##PutOn: "The rope is already tied to the bar.";
            default: rfalse;
        }
        Tie, Use, PutOn, Insert:
            if (real_location == WellHead && second == nothing or bar or well) {
                InHand(self);
                move self to WellHead;
                give self static;
                Achieved(TIED_ROPE);
                "You tie the rope to the bar and let the end fall. There is a small, distant
                splash. You can now climb down the well in safety.";
            }
            if (action == ##Tie) "That would not get you anywhere you need to climb.";
        Climb: "It would have to be tied to something first.";
       ];

Outdoors Beach "Shingle Beach"
  with description "Every step here sounds like a drawer of cutlery. The sea has left a line of
           driftwood along the shingle, and with it a ship's figurehead, who gazes at the fog as
           if waiting to be served. The slipway is west. To the east the shingle gives way to
           flat sands.",
       exits "You can go east or west.",
       w_to Slipway, e_to SandsEdge;

Prop -> "shingle"
  with name 'shingle' 'pebbles' 'pebble' 'beach' 'stones' 'stone',
       description "Several million pebbles, none of them important.",
       heft "You could not choose between them.";

Prop -> "driftwood"
  with name 'driftwood' 'wood' 'line' 'of',
       description "Some of it has been varnished. It is what happens when the light is out.",
       heft "It is too sodden to be of use.";

Prop -> "figurehead"
  with name 'figurehead' 'ship' 'ship^s' 'lady' 'woman',
       description "A wooden lady from the brig Prudence. The rest of the Prudence is north of
           the marsh, at the other end of the island.",
       heft "She weighs as much as a pony.",
       before [; Talk: "She has heard it all before."; ];

Way -> "sands"
  with name 'flat' 'sands' 'sand', description "They begin to the east.", leads e_obj,
  has  pluralname;

Way -> "slipway"
  with name 'slipway', description "It is back to the west.", leads w_obj;

Outdoors SandsEdge "Edge of the Sands"
  class Peril,
  with description "Smooth, shining sands stretch away east, much the most inviting thing on the
           island. A notice says QUICKSAND: CERTAIN DEATH. Some way out, a bowler hat rests on
           the surface, and a line of footprints leads to it. The beach is safely back to the
           west.",
       exits "The beach is west. The quicksand is east.",
       w_to Beach,
       e_to [; return self.risk(); ],
       warning "You try one foot, and it sinks to the knee. You drag it out. If you go east
           again the quicksand will kill you; the safe way is west.",
       ending "You stride out across the sands. They are firm for just long enough. In due
           course there are two hats.";

Way -> "quicksand"
  with name 'sands' 'sand' 'quicksand' 'smooth' 'shining' 'surface',
       description "It quivers slightly, like something trying not to laugh.",
       leads e_obj;

Prop -> "notice"
  with name 'notice' 'sign',
       description "~QUICKSAND: CERTAIN DEATH. There is nothing out there that you need. By order
           of the Board.~",
       heft "The next person may be a reader.";

Distant -> "bowler hat"
  with name 'bowler' 'hat' 'footprints' 'prints',
       description "The footprints go to the hat and do not come back. It belonged to the
           Board's Inspector of Notices.";

Way -> "beach"
  with name 'beach', description "It is back to the west.", leads w_obj;

Outdoors CliffPath "Cliff Path"
  with description "The path zigzags up the cliff between cushions of sea pink. Halfway is a
           bench, placed by someone who understood the path. From here you can see a great deal
           more of the fog. The lighthouse yard is above you to the north, and the slipway is
           below to the south.",
       exits "You can go north or south.",
       n_to Yard, u_to Yard, s_to Slipway, d_to Slipway;

Prop -> "bench"
  with name 'bench' 'seat' 'plaque',
       description "A plaque reads: ~For Edith Pascoe, who hated this view.~",
       before [; Enter, Use: "You sit until the wet comes through, which is at once."; ];

Prop -> "sea pink"
  with name 'pink' 'cushions' 'flowers' 'flower' 'sea' 'of',
       parse_name [; return NamesExcept(self, 'sea'); ],
       description "A small, obstinate flower.",
       heft "It has held on through worse than you.";

Way -> "path"
  with name 'path' 'cliff' 'yard',
       description "Eleven bends, with the yard at the top.",
       leads n_obj;

Way -> "slipway"
  with name 'slipway', description "It is below you, to the south.", leads s_obj;
