! The yard, the cottage and its cellars, and Mr Pascoe.

Outdoors Yard "Lighthouse Yard"
  with name 'yard',
       description "A whitewashed wall keeps some of the wind out of this yard. The lighthouse
           goes up into the fog, and its oak door is to the north. The keeper's cottage stands
           open to the west. A garden lies east, and the cliff path drops away south.",
       award REACHED_YARD,
       exits "You can go north, south, east or west.",
       n_to tower_door, s_to CliffPath, d_to CliffPath, e_to Garden, w_to Kitchen, in_to Kitchen;

Way -> "lighthouse"
  with name 'lighthouse' 'tower' 'light',
       description "From here it seems to be falling on you, very slowly. Its door is north.",
       leads n_obj;

Way -> "cottage"
  with name 'cottage' 'house' 'keeper^s',
       description "It crouches to the west. Someone upstairs is groaning, in a practised way.",
       leads w_obj;

Way -> "garden"
  with name 'garden', description "It lies to the east.", leads e_obj;

Way -> "cliff path"
  with name 'cliff' 'path', description "It leads south, to the shore.", leads s_obj;

Room Kitchen "Kitchen"
  with name 'kitchen' 'cottage',
       description "The range is cold and the kettle has given up. A dresser with a single drawer
           takes up most of one wall. Stairs lead up to a bedroom, where someone is groaning,
           and steps lead down to a dark cellar. The parlour is west and the yard is east.",
       award ENTERED_COTTAGE,
       exits "You can go up, down, east or west.",
       e_to Yard, out_to Yard, w_to Parlour, u_to Bedroom, d_to Cellar;

Prop -> "range"
  with name 'range' 'stove' 'oven',
       description "Three days cold. The matches are generally kept in the drawer.",
       before [;
        Burn, SwitchOn, Use: "There is no coal, and you have a bigger fire to light.";
        Open: "You find ash, and shut it again.";
       ];

Prop -> "kettle"
  with name 'kettle',
       description "Furred solid.",
       heft "Tea comes after the lighthouse.",
       before [; Fill, Use, Open: "Tea comes after the lighthouse."; ];

Prop -> "dresser"
  with name 'dresser' 'plates' 'plate',
       description "It displays one plate. Everything useful will be in the drawer.",
       before [;
        Open: <<Open drawer>>;
        Close: <<Close drawer>>;
        Search: <<Search drawer>>;
       ];

Prop -> drawer "drawer"
  with name 'drawer' 'single',
       before [;
        Pull: <<Open self>>;
        Examine, Search: if (self hasnt open) "The drawer is shut, but not locked.";
        Receive: if (noun == boathook) "The boathook is eleven feet too long.";
       ],
  has  container openable;

Object -> -> matches "box of matches"
  with name 'box' 'of' 'matches' 'match' 'matchbox',
       award TOOK_MATCHES,
       description "The Board's own brand. One in three will light, but there are hundreds.",
       before [;
        Open, Search: <<Examine self>>;
        Use, Burn, Strike:
            if (UsedOn(great_lamp)) <<Burn great_lamp>>;
            if (UsedOn(lantern) && lantern hasnt light) <<Burn lantern>>;
            if (second ~= nothing or self) <<Burn second>>;
            "A match flares and dies. It needs a wick to go to.";
       ];

Way -> "stairs"
  with name 'stairs' 'stair' 'bedroom', description "They lead up.", leads u_obj,
  has  pluralname;

Way -> "cellar steps"
  with name 'steps' 'cellar' 'dark',
       description "They lead down. You would want a lighted lantern.",
       leads d_obj,
  has  pluralname;

Way -> "parlour"
  with name 'parlour' 'parlor', description "It is to the west.", leads w_obj;

Way -> "yard"
  with name 'yard', description "It is outside, to the east.", leads e_obj;

Room Parlour "Parlour"
  with name 'parlour' 'parlor',
       description "This room is kept for best, and best has not yet come. A horsehair armchair
           faces a portrait of the Chairman of the Board, and neither is giving way. The station
           logbook lies open on a desk. The kitchen is back to the east.",
       exits "The only way is east.",
       e_to Kitchen, out_to Kitchen;

Prop -> "armchair"
  with name 'horsehair' 'armchair' 'chair',
       description "Stuffed with the angry part of the horse.",
       before [; Enter, Use: "You sit, and are prickled upright again."; ];

Prop -> "portrait"
  with name 'portrait' 'chairman' 'painting' 'picture',
       description "He is pointing at the sea, which he has had described to him.",
       heft "There is nothing behind him. There never has been.";

Prop -> "desk"
  with name 'desk' 'cushion' 'velvet',
       description "It holds the logbook and a velvet cushion, and is otherwise all polish.";

Prop -> "logbook"
  with name 'logbook' 'log' 'book' 'station',
       description "~Monday. Fog. Jackdaw took a prism out of the lens and flew off to the wreck.
           Light out.^
           Tuesday. Fog. Started the horn with the clockwork crank. Cannot get it back. Earmuffs
           in my chest, must remember.^
           Wednesday. Fog. Sneezed while drawing water. Teeth down the well. Going after them.
           Shall not need a rope.~",
       heft "Regulations require it to stay on the desk. You can read it here.",
       before [; Open, Consult, Use: <<Examine self>>; ];

Way -> "kitchen"
  with name 'kitchen', description "It is to the east.", leads e_obj;

Object -> golden_key "golden key"
  with name 'golden' 'gold' 'key' 'magnificent',
       initial "A magnificent golden key gleams on a velvet cushion.",
       description "It is a foot long and looks as if it would open anything. Very small letters
           say: ~Presented at the opening of the Light. Ornamental.~",
       before [;
        Use:
            if (UsedOn(tower_door)) <<Unlock tower_door self>>;
            "It gleams. That is what it does.";
        Rub: "It gleams even more.";
       ],
       after [; Take: "Taken. You feel you are really getting somewhere."; ];

Room Bedroom "Bedroom"
  with name 'bedroom',
       description "The ceiling slopes so sharply that the room is best enjoyed lying down. An
           iron bed fills most of it. There is a sea chest under the window, and on the sill a
           glass tumbler, the kind that teeth are kept in. The stairs lead down to the kitchen.",
       exits "The only way is down.",
       d_to Kitchen, out_to Kitchen;

Prop -> "bed"
  with name 'bed' 'iron' 'blanket' 'pillow',
       parse_name [; return NamesExcept(self, 'iron'); ],
       description "Fully occupied by Mr Pascoe.",
       before [; Enter: "You have only just met."; ];

Prop -> "window"
  with name 'window' 'sill',
       description "It looks out over the garden to the well, which Mr Pascoe keeps glaring at.",
       before [; Open: "There is enough weather indoors."; ];

Prop -> tumbler "tumbler"
  with name 'glass' 'tumbler',
       description "An inch of water, and no teeth.",
       heft "Mr Pascoe will want it at bedtime.",
       before [;
        Receive: if (noun == teeth) <<Give teeth pascoe>>;
        Drink: "You know what has been in it.";
       ];

Way -> "stairs"
  with name 'stairs' 'stair' 'kitchen', description "They lead down.", leads d_obj,
  has  pluralname;

Prop -> "sea chest"
  with name 'sea' 'chest' 'trunk',
       before [;
        Examine, Search:
            if (self hasnt open) "It is stencilled FOG SIGNAL DUTY. It is shut, but not locked.";
        Unlock, Unfasten: <<Open self>>;
        Receive: if (noun == boathook) "The boathook is nine feet too long.";
       ],
  has  container openable;

Object -> -> earmuffs "earmuffs"
  with name 'earmuffs' 'earmuff' 'muffs' 'ear' 'ears' 'sheepskin' 'pair' 'of',
       article "a pair of",
       description "Thick sheepskin, to be worn near the foghorn.",
       before [; Use: <<Wear self>>; ],
       after [; Wear: "You put on the earmuffs. The world retires to the next room."; ],
  has  clothing pluralname;

Object -> pascoe "Mr Pascoe"
  with name 'mr' 'mister' 'pascoe' 'keeper' 'man' 'old' 'leg' 'splint',
       describe [;
        if (Done(RETURNED_TEETH)) "^Mr Pascoe sits up in bed, ready to talk.";
        "^Mr Pascoe, the keeper, lies in bed with his leg in a splint and an iron key in his
        fist. He has no teeth in.";
       ],
       description [;
        if (Done(RETURNED_TEETH)) "With his teeth in he looks like a man you could ask for advice.";
        "Seventy years of weather with a broken leg. His face has folded up for want of teeth.";
       ],
       mumble "~Mo feef, mo fee,~ says Mr Pascoe, gripping the key. He points at his bare gums,
           then out of the window at the well. He wants his teeth.",
       advise [;
        if (~~Done(RETURNED_TEETH)) return self.mumble();
        if (~~Done(UNLOCKED_TOWER)) "~Unlock the tower with the iron key. The gold one's for
            looking at.~";
        if (~~Done(FILLED_CAN)) return self.on_oil();
        if (~~Done(FED_GOAT)) return self.on_goat();
        if (~~Done(STOPPED_HORN)) return self.on_crank();
        if (~~Done(TOOK_PRISM)) return self.on_prism();
        "~Oil in the lamp, prism in the lens, crank in the clockwork, and light her. What are you
        doing in my bedroom?~";
       ],
       on_oil "~Oil's in the store, north of the cellar. Fill the can, and carry it up to the
           lamp.~",
       on_goat "~The Commodore? She'd sell her own kids for a turnip.~",
       on_crank "~Crank's in the horn house, on the headland. Wear my earmuffs, out of the
           chest, and pull the lever.~",
       on_prism "~Jackdaw's got the prism, out on the wreck. The way through the reeds is written
           up in the chapel. Take the boathook.~",
       before [; Talk: return self.advise(); ],
       orders [; return self.advise(); ],
       life [;
        Give, Show:
            if (noun == teeth) {
                remove teeth;
                move iron_key to player;
                Achieved(RETURNED_TEETH);
                "Mr Pascoe wipes the teeth on the blanket and puts them in. ~Sixty-six
                sausages,~ he says, testing. ~Right. She needs three things: oil in the lamp, the
                prism back in the lens, and the clockwork wound with the crank. Then light her.
                Talk to me if you stick.~^^He hands you the iron key to the tower.";
            }
            if (~~Done(RETURNED_TEETH)) return self.mumble();
            if (noun == golden_key) "~Thirty years I've had that, and it's not opened so much as
                a tin.~";
            "~You keep it,~ says Mr Pascoe. ~You're the one with legs.~";
        Ask, Tell, Answer:
            if (Done(RETURNED_TEETH)) {
                wn = consult_from;
                while (wn < consult_from + consult_words) switch (NextWord()) {
                    'oil', 'can', 'cask', 'cellar': return self.on_oil();
                    'goat', 'turnip', 'commodore': return self.on_goat();
                    'crank', 'horn', 'foghorn', 'clockwork', 'earmuffs': return self.on_crank();
                    'prism', 'lens', 'jackdaw', 'reeds', 'marsh', 'wreck': return self.on_prism();
                    'leg', 'well', 'teeth': "~It was further down than it looked.~";
                    'edith', 'wife', 'bench': "~Lives in Leeds. Very happy.~";
                    'packet', 'boat', 'punctual': "~She's never been on time yet. You've as long
                        as you need.~";
                }
            }
            return self.advise();
        Attack: "He has done enough of that himself.";
        Kiss: "Mr Pascoe has been alone a long time, and prefers it.";
        WakeOther: "He is thoroughly awake.";
       ],
  has  animate proper male transparent;

Object -> -> iron_key "iron key"
  with name 'iron' 'key' 'plain' 'tower',
       parse_name [; return NamesExcept(self, 'tower'); ],
       article "an",
       description "Plain, black and worn smooth. It is the key to the tower.",
       before [;
        Take, Remove, Pull: if (self in pascoe) return pascoe.mumble();
        Use: if (UsedOn(tower_door)) <<Unlock tower_door self>>;
       ];

Room Cellar "Cellar"
  with name 'cellar',
       description "The lantern shows a low cellar cut out of the rock. Shelves along the wall
           hold forty jars of pickled samphire, one for each year that nobody has wanted any. An
           archway leads north to the oil store, and steps lead up to the kitchen.",
       exits "The steps lead up.",
       u_to Kitchen, out_to Kitchen,
       n_to [;
        if (location == thedark) "You walk into something hard. Without a light, the only way
            you can find is up.";
        return OilStore;
       ],
  has  ~light;

Prop -> "jars"
  with name 'jars' 'jar' 'of' 'pickled' 'samphire' 'shelves' 'shelf',
       description "The older ones have gone an interesting colour.",
       heft "You do not want any either.",
       before [; Open, Eat, Taste: "You do not want any either."; ],
  has  pluralname;

Prop -> "rock"
  with name 'rock', description "The inside of the island, which is much like the outside.";

Way -> "archway"
  with name 'archway' 'arch' 'store', description "It leads north, and smells of oil.", leads n_obj;

Way -> "steps"
  with name 'steps' 'stairs' 'kitchen', description "They lead up.", leads u_obj,
  has  pluralname;

Object -> can "oil can"
  with name 'oil' 'can' 'oilcan' 'spout' 'empty' 'full',
       parse_name [;
        if (real_location == OilStore) return NamesExcept(self, 'oil');
        return -1;
       ],
       full false,
       short_name [;
        if (self.full) print "full "; else print "empty ";
        rfalse;
       ],
       article [; if (self.full) print "a"; else print "an"; ],
       initial "An empty oil can stands at the foot of the steps.",
       description [;
        if (self.full) "It holds a gallon of oil, which is one night's work for the great lamp.";
        "An empty gallon can with a long spout, for carrying oil up to the great lamp.";
       ],
       before [;
        Fill:
            if (self.full) "The can is full already.";
            if (Done(FILLED_LAMP)) "The great lamp has all the oil it needs.";
            if (real_location ~= OilStore) "The can is for lamp oil, from the cask in the store.";
            InHand(self);
            self.full = true;
            Achieved(FILLED_CAN);
            "You hold the can under the tap and fill it with oil, and one boot as well.";
        Use, Insert, PutOn, Empty, EmptyT:
            if (second == d_obj && action == ##Insert or ##PutOn) rfalse;
            if ((UsedOn(cask) || UsedOn(oil)) && action ~= ##Empty or ##EmptyT) <<Fill self>>;
            if (UsedOn(great_lamp)) <<Fill great_lamp>>;
            if (action == ##Insert or ##PutOn && second has container) rfalse;
            if (self.full) "That oil is for the great lamp, at the top of the tower.";
            "The can is empty.";
        Receive: "The can is for lamp oil only.";
        Search, Open: <<Examine self>>;
        Drink, Taste: "You are not that kind of keeper.";
       ];

Room OilStore "Oil Store"
  with name 'store',
       description "A cask of lamp oil, as tall as you are, rests on a cradle with a brass tap at
           the bottom. Chalk marks on the wall count off every can that has been filled here and
           carried up the tower. The archway leads south to the cellar.",
       exits "The archway leads south.",
       s_to Cellar, out_to Cellar,
  has  ~light;

Prop -> cask "cask"
  with name 'cask' 'barrel' 'of' 'oil' 'brass' 'tap' 'cradle',
       parse_name [; return NamesExcept(self, 'oil'); ],
       heft "It weighs most of a ton. The oil travels by the can.",
       description "Two hundred gallons of best colza oil. You could fill a can from the tap.",
       before [;
        Open, Turn, SwitchOn, Use, Empty, EmptyT:
            if (TestScope(can)) <<Fill can>>;
            "You need a can to put the oil in.";
        Close, SwitchOff: "The tap is shut.";
        Burn: "That would be visible from the packet, but only once.";
       ];

Prop -> oil "oil"
  with name 'oil' 'lamp' 'colza',
       parse_name [; return NamesExcept(self, 'lamp'); ],
       article "some",
       description "It is in the cask, and comes out at the tap.",
       before [;
        Take, Use, Insert, Empty, EmptyT: <<Open cask>>;
        Poke: if (second == can) <<Fill can>>;
        Burn: <<Burn cask>>;
        Drink, Taste: "You are not that kind of keeper.";
       ];

Prop -> "chalk marks"
  with name 'chalk' 'marks' 'mark',
       description "About eleven thousand. One, near the middle, has a party hat on.",
  has  pluralname;

Way -> "archway"
  with name 'archway' 'arch' 'cellar', description "It leads south.", leads s_obj;
