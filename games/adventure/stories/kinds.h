! The kinds of room and scenery, and the things that can be seen from many rooms.

Class Room
  with cant_go [; print "You can't go that way. "; PrintOrRun(self, exits); ],
       exits 0,
  has  light;

Class Outdoors class Room;

! Scenery. `heft` is the reason that it cannot be carried off.
Class Prop
  with heft 0,
       before [;
        Take, Remove, Pull, Push:
            if (self.heft) return PrintOrRun(self, heft);
        Search: if (self hasnt container) <<Examine self>>;
        LookUnder: "There is nothing under there that you need.";
       ],
  has  scenery;

! Scenery that is out of reach.
Class Distant
  with before [;
        Examine, Listen: rfalse;
        Search: <<Examine self>>;
        default: "You can't reach ", (the) self, " from here.";
       ],
  has  scenery;

! A path, stair or building: entering or climbing it is going in the direction that it `leads`.
Class Way
  class Prop,
  with leads 0,
       before [ direction;
        Enter, Climb, Use:
            direction = ValueOrRun(self, leads);
            <<Go direction>>;
        Open: "The way is already open.";
       ];

! A deadly step is refused once, with the reason. After that the player is taken at their word.
Class Peril
  with warned false,
       warning 0,
       ending 0,
       risk [;
        if (~~self.warned) {
            self.warned = true;
            return PrintOrRun(self, warning);
        }
        deadflag = DIED;
        return PrintOrRun(self, ending);
       ];

! For parse_name: matches the thing's names, but leaves the bare word `shared` to something else.
[ NamesExcept thing shared word count own;
    for (word = NextWord() : WordInProperty(word, thing, name) : word = NextWord()) {
        count++;
        if (word ~= shared) own = true;
    }
    if (own) return count;
    return 0;
];

! True if the player has the thing, picking it up first when it is within reach.
[ InHand thing;
    if (thing notin player && TestScope(thing)) ImplicitTake(thing);
    return thing in player;
];

! True if USE named the intended target or left it to be guessed.
[ UsedOn target; return TestScope(target) && (second == nothing or target); ];

[ GamePreRoutine;
    if (action == ##Drop && location == thedark)
        "You would never find it again in the dark, so you keep hold of it.";
    if (action == ##Drop && noun == lantern && real_location hasnt light)
        "It is all you have to see by down here, so you keep hold of it.";
    rfalse;
];

Object fog "fog"
  with name 'fog' 'mist' 'weather' 'air' 'wind',
       description "The local kind, which gets inside your collar and stays.",
       before [;
        Examine: rfalse;
        default: "The fog takes no notice.";
       ],
       found_in [; return location ofclass Outdoors; ],
  has  scenery;

Object sea "sea"
  with name 'sea' 'tide' 'waves' 'water' 'ocean' 'surf',
       description "Grey, cold and coming in.",
       before [;
        Enter, JumpIn: <<Swim>>;
        Drink, Taste: "You had some on the way over.";
        Take: "You have plenty in your boots.";
        Receive: "The sea has had enough from this island.";
       ],
       found_in Causeway Slipway Beach SandsEdge CliffPath Headland Wreck Gallery,
  has  scenery;

Distant skyline "lighthouse"
  with name 'lighthouse' 'tower' 'tidewater' 'light',
       description "Ninety feet of white granite with nothing lit on top: at present, just one
           more thing for a ship to hit.",
       found_in Causeway Slipway CliffPath Garden Headland;

! Stands for the room itself, under the words in the room's `name`.
Object surroundings "place"
  with parse_name [ word count;
        for (word = NextWord() : word == 'room' or 'place' || WordInProperty(word, location, name) :
            word = NextWord()) count++;
        return count;
       ],
       before [;
        Examine, Search: <<Look>>;
        Enter: "You are there already.";
        Exit: <<Exit>>;
        Climb: <<Go u_obj>>;
       ],
       found_in [; rtrue; ],
  has  scenery;

Prop island "island"
  with name 'island' 'isle',
       description "Forty acres, of which the chart admits to thirty at high water.",
       found_in [; return location ofclass Outdoors || location == WellBottom; ];

Prop walls "walls"
  with name 'wall' 'walls' 'stone' 'stones' 'granite' 'whitewash',
       description "Granite, like everything here that has not blown away.",
       before [; Climb, JumpOver: "Too high, and too wet."; ],
       found_in Boathouse Yard Kitchen Parlour Bedroom Cellar OilStore Garden Paddock WellBottom
           HornHouse Chapel TowerFoot Stair WatchRoom,
  has  pluralname;
