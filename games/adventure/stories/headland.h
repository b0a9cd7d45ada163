! The headland, the chapel, and the horn house, where every command gets the same answer.

Outdoors Headland "Headland"
  with name 'headland',
       description [;
        print "Bare turf ends in a long drop to the sea. ";
        if (Done(STOPPED_HORN)) print "To the east stands the horn house, blessedly silent. ";
        else print "To the east stands the horn house, bellowing so that the turf shakes; you
            would need your ears covered in there. ";
        "A roofless chapel lies west. A track runs north, down to a marsh, and the paddock is
        south through the gap.";
       ],
       exits "You can go north, south, east or west.",
       s_to Paddock, e_to HornHouse, w_to Chapel, n_to MarshEdge, d_to MarshEdge;

Prop -> "turf"
  with name 'turf' 'grass' 'bare' 'drop' 'cliff',
       description "Cropped short by wind and goat, right up to the edge. You keep well back.";

Way -> "horn house"
  with name 'horn' 'house' 'foghorn',
       description "A stone hut to the east, with a trumpet the size of a haycart on its roof.",
       leads e_obj;

Way -> "chapel"
  with name 'roofless' 'chapel', description "It is to the west, mostly.", leads w_obj;

Way -> "track"
  with name 'track' 'marsh', description "It runs north to the marsh.", leads n_obj;

Way -> "gap"
  with name 'gap' 'paddock', description "It leads south to the paddock.", leads s_obj;

[ Deafened;
    return real_location == HornHouse && ~~(Done(STOPPED_HORN) || earmuffs has worn);
];

[ Blare;
    "HOOOOOM. The horn knocks the thought clean out of your head. You can retreat west; to do
    anything else here you must wear something over your ears.";
];

! Turns a hopeless command into WAIT before the parser can ask a question about it.
[ DrownCommand word;
    word = parse-->1;
    if (word == 'w//' or 'west' or 'go' or 'walk' or 'run' or 'out' or 'exit' or 'leave'
        or 'retreat') rfalse;
    if (word == 'wear' or 'don' or 'put' or 'use' && parse->1 > 1 && TestScope(earmuffs))
        rfalse;
    if (word && (word->#dict_par1) & DICT_META) rfalse;
    parse-->1 = 'wait';
    parse->1 = 1;
    num_words = 1;
    rfalse;
];

[ ParserError;
    if (Deafened()) return Blare();
    rfalse;
];

Room HornHouse "Horn House"
  with name 'house',
       description [;
        if (Done(STOPPED_HORN)) "The engine stands still, ticking as it cools, and the great
            foghorn has nothing more to say. Flakes of whitewash are settling on the flywheel and
            on the red lever. You had forgotten that quiet has a sound. The headland is west.";
        "The noise in here is a solid object. An engine is driving the great foghorn, its
        flywheel a blur, and whitewash sifts from the walls at every blast. A red lever on the
        engine is marked PULL TO STOP. The way out is west, to the headland.";
       ],
       exits "The only way is west.",
       w_to Headland, out_to Headland,
       before [;
        if (~~Deafened()) rfalse;
        if (action == ##Go && noun == w_obj or out_obj) rfalse;
        if (action == ##Exit or ##Retreat && noun == nothing) rfalse;
        if (action == ##Wear or ##Use && noun == earmuffs) rfalse;
        return Blare();
       ];

Prop -> "engine"
  with name 'engine' 'flywheel' 'wheel' 'great' 'foghorn' 'horn' 'machine' 'noise',
       description [;
        if (Done(STOPPED_HORN)) "At rest, and likely to stay so.";
        "In this fog the horn seems to come from everywhere, so it guides nobody. The red lever
        would stop it.";
       ],
       before [;
        SwitchOff, Close: <<Pull lever>>;
        SwitchOn, Turn, Use: if (Done(STOPPED_HORN)) "Not for a pension."; <<Pull lever>>;
       ];

Prop -> lever "red lever"
  with name 'red' 'lever',
       description "It is marked PULL TO STOP.",
       before [;
        Pull, Push, Turn, Use, SwitchOff, SwitchOn, Poke:
            if (Done(STOPPED_HORN)) "The horn is stopped, and you mean to keep it that way.";
            Achieved(STOPPED_HORN);
            give crank moved;
            "You haul on the lever. The horn sinks through a groan to a sigh, the flywheel slows,
            and the crank drops off it on to the floor.";
       ];

Way -> "headland"
  with name 'headland', description "It is outside, to the west.", leads w_obj;

Object -> crank "brass crank"
  with name 'brass' 'crank' 'handle',
       initial "A brass crank is whirling round on the flywheel.",
       description "A winding handle with a square end, stamped CLOCKWORK - DO NOT BORROW.",
       before [;
        Take, Remove, Pull, Touch, Turn, Use, Wind, Tie:
            if (~~Done(STOPPED_HORN)) "It would have your arm off. Stop the engine first.";
            if (action == ##Turn or ##Use or ##Wind or ##Tie && UsedOn(clockwork))
                <<Wind clockwork>>;
       ];

Outdoors Chapel "Ruined Chapel"
  with description "The monks who built this chapel prayed to be nearer heaven, and in time the
           roof came off. Ivy holds up the rest. Beside the altar is a slate tablet, carved with
           a verse headed THE WAY THROUGH THE REEDS. The headland is east.",
       exits "The only way is east.",
       e_to Headland, out_to Headland;

Prop -> "slate tablet"
  with name 'slate' 'tablet' 'verse' 'inscription' 'poem',
       description "~Once you are in where the tall reeds grow,^
           EAST, then NORTH, is the way to go;^
           WEST, then NORTH, to the wreck and the foam,^
           And SOUTH, if you keep at it, brings you home.~",
       heft "It is mortared in. You can read it where it is.";

Prop -> "altar"
  with name 'altar' 'chapel',
       description "A plain slab, on which gulls have left offerings.";

Prop -> "ivy"
  with name 'ivy',
       description "Structural.",
       heft "It is all that is holding the chapel up.",
       before [; Climb, Cut: "It is all that is holding the chapel up."; ];

Distant -> "roof"
  with name 'roof', description "Last seen heading for Norway.";

Way -> "headland"
  with name 'headland', description "It is to the east.", leads e_obj;
