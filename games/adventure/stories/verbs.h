! Extra verbs and phrasings, so that a player who has the idea need not guess the words.

[ HelpSub;
    "Type short commands: NORTH, UP, LOOK, INVENTORY, EXAMINE POST, TAKE LANTERN, OPEN
    something, GIVE something TO someone, PUT something IN something, TALK TO someone.^^
    Read what you find and take what is loose. There is no time limit. You can die, but you will
    be warned first, and no other mistake can make the game unwinnable.";
];

[ ExitsSub;
    if (location == thedark) "You can feel your way back up.";
    PrintOrRun(location, exits);
];

[ RetreatSub;
    if (real_location == HornHouse) <<Go w_obj>>;
    <<Exits>>;
];

[ UseSub;
    if (second) "You can't see how ", (the) noun, " would help with ", (the) second, ".";
    "You can't see a use for ", (the) noun, " here.";
];

[ FeedSub;
    if (turnip in player) <<Give turnip noun>>;
    "You are carrying nothing that ", (the) noun, " would eat.";
];

[ ClimbUpSub; <<Go u_obj>>; ];
[ ClimbDownSub; <<Go d_obj>>; ];
[ KnockSub; "Nothing comes of it."; ];
[ MendSub; "That is not one of the things you can put right."; ];
[ PokeSub; "You prod ", (the) noun, " with ", (the) second, ", to no effect."; ];
[ StrikeSub; <<Attack noun>>; ];
[ TalkSub; "There is no reply."; ];
[ UnfastenSub; "That has no lock."; ];
[ UntieSub; "That is not tied to anything."; ];
[ WindSub; "That does not wind."; ];

Verb meta 'help' 'about' 'hint' 'hints' * -> Help;
Verb 'exits' * -> Exits;
Verb 'retreat' 'flee'
    * -> Retreat
    * noun=ADirection -> Go;
Verb 'use' 'operate'
    * noun -> Use
    * noun 'on'/'with'/'in' noun -> Use;
Verb 'talk' 'greet' 'chat'
    * noun -> Talk
    * 'to'/'with' noun -> Talk
    * 'to'/'with' creature 'about' topic -> Ask;
Verb 'pour' 'tip'
    * noun -> Empty
    * noun 'in'/'into'/'on'/'onto' noun -> EmptyT;
Verb 'refill' 'refuel' = 'fill';
Verb 'wind' 'crank'
    * noun -> Wind
    * 'up' noun -> Wind
    * noun 'up' -> Wind
    * noun 'with' held -> Wind
    * 'up' noun 'with' held -> Wind;
Verb 'mend' 'repair'
    * noun -> Mend
    * noun 'with' held -> Mend;
Verb 'fit' 'install' 'replace' 'place'
    * noun -> Use
    * held 'in'/'into'/'to' noun -> Insert
    * held 'on'/'onto' noun -> PutOn;
Verb 'poke' 'prod' 'hook' 'reach' 'dislodge'
    * noun -> Push
    * noun 'with' held -> Poke
    * 'at'/'for' noun 'with' held -> Poke;
Verb 'knock' 'tap'
    * noun -> Knock
    * 'on'/'at'/'down' noun -> Knock
    * noun 'down' -> Knock
    * noun 'with' held -> Poke
    * 'down' noun 'with' held -> Poke
    * noun 'down' 'with' held -> Poke;
Verb 'strike'
    * noun -> Strike
    * noun 'with' held -> Poke;
Verb 'lower' 'hang'
    * noun -> Use
    * noun 'in'/'into'/'down'/'on'/'from' noun -> Use;
Verb 'untie' 'unfasten' * noun -> Untie;
Verb 'extinguish' 'douse' * noun -> SwitchOff;
Verb 'stop' 'silence' * noun -> SwitchOff;
Verb 'start' * noun -> SwitchOn;
Verb 'shake' * noun -> Push;
Verb 'ascend' * -> ClimbUp * noun -> ClimbUp;
Verb 'descend' * -> ClimbDown * noun -> ClimbDown;
Verb 'ignite' 'relight' 'kindle' = 'burn';
Verb 'grab' 'collect' = 'take';
Verb 'hand' 'return' = 'give';
Verb 'inspect' 'study' = 'examine';
Verb 'follow' = 'enter';

Extend only 'feed' first * creature -> Feed;
Extend only 'fix' first
    * noun -> Mend
    * noun 'with' held -> Mend
    * held 'in'/'into' noun -> Insert;
Extend only 'speak' first * 'to'/'with' noun -> Talk;
Extend 'climb' first
    * 'up' -> ClimbUp
    * 'down' -> ClimbDown
    * 'down' noun -> ClimbDown
    * 'in'/'into'/'on' noun -> Enter;
Extend 'unlock' first * noun -> Unfasten;
Extend 'attack' * noun 'with' held -> Poke;
Extend 'blow' * 'out' noun -> SwitchOff;
Extend 'fill' * noun 'with'/'at' noun -> Fill;
Extend 'get' * noun 'with' held -> Poke * noun 'from'/'off' noun -> Take;
Extend 'insert' first * held -> Use;
Extend 'go' * 'to' noun -> Enter;
Extend 'look' * 'around' -> Look * noun -> Examine;
Extend 'pick' * noun -> Take;
Extend 'pull' * 'up' noun -> Pull * noun 'with' held -> Poke;
Extend 'push' * noun 'with' held -> Poke;
Extend 'put' * noun 'under' noun -> Use;
Extend 'remove' replace
    * worn -> Disrobe
    * noun -> Take
    * noun 'from' noun -> Take;
Extend 'take' * noun 'with' held -> Poke * noun 'from'/'off' noun -> Take;
Extend 'throw' * held 'in'/'into'/'down' noun -> Insert * held 'to' noun -> ThrowAt;
Extend 'tie' * noun 'on'/'around'/'round' noun -> Tie;
Extend 'turn' * noun 'with' held -> Wind;
