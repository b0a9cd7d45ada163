! Stock replies in the game's own voice. The parser's errors stay as the library words them,
! since programs that play know them by sight.

Object LibraryMessages
  with before [;
        Attack: "The Board deducts breakages from your pay.";
        Burn: "The Board was specific about what you were to set alight.";
        Dig: "Nothing you need is buried.";
        Jump: "You jump. Your boots squelch twice.";
        Listen:
            if (earmuffs has worn) "Sheepskin, mostly.";
            if (Done(STOPPED_HORN)) "The sea, and a long way out, a ship's engine.";
            "The sea, and a foghorn somewhere on the headland that never stops for breath.";
        Pray: "You pray for those at sea. It occurs to you that you may be the answer.";
        Sing: "You manage one verse of a hymn about peril.";
        Sleep: "Keepers sleep by day.";
        Smell: "Salt, weed and wet wool. The wool is you.";
        Swim: "The Board does not teach its keepers to swim, believing it makes them careless.";
        Think: "You think of the piano.";
  ];
