! The twenty awards, and the rank that they add up to.

Constant TOOK_LANTERN 0;
Constant TOOK_ROPE 1;
Constant REACHED_YARD 2;
Constant ENTERED_COTTAGE 3;
Constant TOOK_MATCHES 4;
Constant TOOK_TURNIP 5;
Constant LIT_LANTERN 6;
Constant TIED_ROPE 7;
Constant TOOK_TEETH 8;
Constant RETURNED_TEETH 9;
Constant UNLOCKED_TOWER 10;
Constant FILLED_CAN 11;
Constant FED_GOAT 12;
Constant STOPPED_HORN 13;
Constant CROSSED_MARSH 14;
Constant TOOK_PRISM 15;
Constant WOUND_CLOCKWORK 16;
Constant MENDED_LENS 17;
Constant FILLED_LAMP 18;
Constant LIT_LAMP 19;

Array task_scores -> 3 2 2 2 3 2 5 5 5 8 5 6 6 7 7 6 6 5 5 10;

[ Done task; return task_done->task; ];

! Checked after every turn, because a thing can come to hand by many actions besides Take.
[ TimePasses thing;
    objectloop (thing in player)
        if (thing provides award) Achieved(thing.award);
    if (location provides award) Achieved(location.award);
];

[ PrintTaskName task;
    switch (task) {
        TOOK_LANTERN: "taking the lantern";
        TOOK_ROPE: "finding the rope";
        REACHED_YARD: "reporting for duty";
        ENTERED_COTTAGE: "coming in out of the fog";
        TOOK_MATCHES: "finding the matches";
        TOOK_TURNIP: "pulling the turnip";
        LIT_LANTERN: "starting with a small light";
        TIED_ROPE: "learning from Mr Pascoe's mistake";
        TOOK_TEETH: "recovering the teeth";
        RETURNED_TEETH: "restoring Mr Pascoe's consonants";
        UNLOCKED_TOWER: "unlocking the tower";
        FILLED_CAN: "drawing the oil";
        FED_GOAT: "bribing the goat";
        STOPPED_HORN: "silencing the horn";
        CROSSED_MARSH: "crossing the reed beds";
        TOOK_PRISM: "robbing the jackdaw";
        WOUND_CLOCKWORK: "winding the clockwork";
        MENDED_LENS: "mending the lens";
        FILLED_LAMP: "filling the great lamp";
        LIT_LAMP: "lighting the Tidewater Light";
    }
];

[ PrintRank;
    print ", earning the rank of ";
    if (score == MAX_SCORE) "Principal Keeper.";
    if (score >= 70) "Keeper.";
    if (score >= 40) "Wick Trimmer.";
    if (score >= 15) "Brass Polisher.";
    "Flotsam.";
];
