! The marsh: a maze of five reed beds, and the wreck beyond it.

Outdoors MarshEdge "Edge of the Marsh"
  with description "The track ends at a bank of reeds twice your height. A trodden opening leads
           north into them, and far beyond it a mast leans out of the fog. A signboard has been
           put up for the guidance of visitors. The headland is back to the south.",
       exits "You can go north or south.",
       s_to Headland, u_to Headland, n_to FirstReeds, in_to FirstReeds;

Prop -> "signboard"
  with name 'signboard' 'sign' 'board' 'notice',
       description "~One reed bed is very like another. Visitors should first read the tablet in
           the chapel, or else drop belongings to mark their way. If lost, keep going south.~";

Way -> "reeds"
  with name 'reeds' 'reed' 'bank' 'opening' 'trodden' 'marsh',
       description "They whisper among themselves. The way in is north.",
       leads n_obj,
  has  pluralname;

Distant -> "mast"
  with name 'mast' 'wreck', description "Something near the top of it glitters.";

Way -> "track"
  with name 'track' 'headland', description "It climbs south.", leads s_obj;

Class ReedBed
  class Outdoors,
  with short_name "Reed Beds",
       description "Reeds stand higher than your head on every side, hissing in the fog. The mud
           closes over your footprints as fast as you make them. You may have been here before,
           or somewhere exactly like it. Narrow paths wind off north, south, east and west.",
       exits "The paths go north, south, east and west.";

! East, north, west, north leads through. South leads out from anywhere in three moves at most.
ReedBed FirstReeds
  with n_to StrayReeds, s_to MarshEdge, e_to SecondReeds, w_to FirstReeds;

ReedBed SecondReeds
  with n_to ThirdReeds, s_to FirstReeds, e_to StrayReeds, w_to FirstReeds;

ReedBed ThirdReeds
  with n_to StrayReeds, s_to SecondReeds, e_to FirstReeds, w_to FourthReeds;

ReedBed FourthReeds
  with n_to Wreck, s_to StrayReeds, e_to ThirdReeds, w_to SecondReeds;

ReedBed StrayReeds
  with n_to StrayReeds, s_to FirstReeds, e_to FirstReeds, w_to SecondReeds;

Prop "reeds"
  with name 'reeds' 'reed' 'paths' 'path' 'narrow',
       description "You study one reed closely, so as to know it again. It is no use.",
       heft "There would still be all the others.",
       before [; Cut, Burn, Climb: "They are too wet, too thin and too many."; ],
       found_in [; return location ofclass ReedBed; ],
  has  pluralname;

Prop "mud"
  with name 'mud' 'footprints' 'prints',
       description "It keeps no footprints, but anything you dropped would stay put as a marker.",
       heft "You are wearing a good deal already.",
       found_in [; return location ofclass ReedBed; ];

Outdoors Wreck "Wreck of the Prudence"
  with description "The brig Prudence lies where the sea put her, on the one night the light was
           out before. Her deck has gone and her ribs are full of sand, but one rotten mast still
           stands, with a jackdaw on top. The reeds are back to the south.",
       award CROSSED_MARSH,
       exits "The only way is south.",
       s_to FourthReeds,
       u_to [; <<Climb mast>>; ];

Prop -> "wreck"
  with name 'wreck' 'brig' 'prudence' 'ship' 'ribs' 'deck' 'sand',
       description "She carried umbrellas. The islanders were dry for a generation.",
       before [; Enter: "You are as far aboard as it is possible to be."; ];

Prop -> mast "mast"
  with name 'mast' 'rotten',
       description "Soft as cake. It would bear a jackdaw, but not you.",
       before [;
        Climb, Push, Pull, Attack:
            if (nest in Wreck) "It is too rotten to climb and too stubborn to fall. You need
                something long to poke the nest with.";
            "You have done enough to that jackdaw.";
        Poke: if (nest in Wreck) <<Poke nest second>>;
       ];

Distant -> "jackdaw"
  with name 'jackdaw' 'bird',
       description "It has the pale, frank eye of the habitual thief.",
       before [;
        Poke: if (nest in Wreck) <<Poke nest second>>;
        Talk: "It admits nothing.";
       ];

Way -> "reeds"
  with name 'reeds' 'reed', description "They are to the south, waiting.", leads s_obj,
  has  pluralname;

Object -> nest "nest"
  with name 'nest' 'twigs' 'jackdaw^s',
       describe "^A glass prism glitters in a nest on the mast, a long pole's length out of reach.",
       description "A heap of twigs with the prism in it. A boathook would just reach.",
       before [;
        Examine: rfalse;
        Search: <<Examine self>>;
        Poke:
            if (second ~= boathook) print_ret (The) second, " will not reach. You need something
                long, with a hook.";
            move prism to Wreck;
            give prism moved;
            remove self;
            "You reach up with the boathook and hook the nest. It bursts into twigs, and the
            prism drops into the sand at your feet. The jackdaw makes a note of your face.";
        ThrownAt: "You would only miss. Something long would be surer.";
        Attack, Push, Pull, Knock: if (boathook in player) <<Poke self boathook>>; <<Take self>>;
        default:
            if (boathook in player) "It is out of your reach, but you could poke the nest with
                the boathook.";
            "It is out of reach. You need something long, such as a boathouse might have.";
       ],
  has  static transparent;

Object -> -> prism "glass prism"
  with name 'glass' 'prism' 'crystal',
       award TOOK_PRISM,
       description "A curved wedge of glass, cut to fit one gap in the lighthouse lens.",
       before [;
        if (self in nest && action ~= ##Examine) return RunRoutines(nest, before);
        Use, Mend, Tie: if (UsedOn(lens)) <<Mend lens>>;
        Search: "You see eleven small, bent islands.";
       ];
