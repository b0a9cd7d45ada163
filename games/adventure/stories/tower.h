! The tower, and the three repairs that the light needs.

Object tower_door "oak door"
  with name 'oak' 'door' 'keyhole' 'lock',
       description [;
        if (self has locked) "Four inches of oak, locked. The keyhole is plain iron, and the
            keeper will have the key.";
        "Four inches of oak, unlocked.";
       ],
       door_dir [; if (real_location == Yard) return n_to; return s_to; ],
       door_to [; if (real_location == Yard) return TowerFoot; return Yard; ],
       before [;
        Open:
            if (self has locked) {
                if (iron_key in player) <<Unlock self iron_key>>;
                return self.refuse();
            }
        Unfasten:
            if (iron_key in player || self hasnt locked) <<Unlock self iron_key>>;
            if (golden_key in player) <<Unlock self golden_key>>;
            return self.refuse();
        Enter: if (self has locked) return self.refuse();
        Receive: <<Unlock self noun>>;
        Unlock:
            if (self hasnt locked) "The door is already unlocked.";
            if (second == golden_key) "The golden key does not even go in. It looks splendid
                not doing so.";
        Lock: if (self has locked) "It is locked already."; "You have only just got it open.";
        Knock: "Nobody answers. That is rather the trouble.";
       ],
       after [;
        Unlock:
            give self open;
            Achieved(UNLOCKED_TOWER);
            "The iron key turns like a spoon in tea, and the door swings open. The tower is
            north.";
       ],
       refuse [;
        if (iron_key in player) "The oak door is locked. You could unlock it with the iron key.";
        "The oak door is locked. You need the keeper's iron key.";
       ],
       react_before [;
        Go: if (noun == n_obj && self has locked) return self.refuse();
       ],
       with_key iron_key,
       found_in Yard TowerFoot,
  has  scenery door openable lockable locked;

Room TowerFoot "Foot of the Tower"
  with name 'tower' 'lighthouse',
       description "The inside of the tower is round, cold and cleaner than anywhere you have ever
           lived. A doormat says WIPE YOUR FEET, and a barometer on the wall has nothing good to
           add. An iron staircase winds up. The oak door leads south to the yard.",
       exits "You can go up or south.",
       s_to tower_door, out_to tower_door, u_to Stair;

Prop -> "doormat"
  with name 'doormat' 'mat' 'feet' 'boots',
       description "The word WELCOME has been unpicked to make room.",
       heft "There is no key under it, and you are already in.",
       before [; Rub, Use, Enter: "You wipe your feet. The tower seems to unbend a little."; ];

Prop -> "barometer"
  with name 'barometer' 'needle',
       description "The needle has been painted on, at RAIN.",
       before [; Knock, Touch, Attack: "You tap it. It stands by what it said."; ];

Way -> "staircase"
  with name 'staircase' 'stairs' 'stair' 'steps',
       description "A hundred and twelve steps, all of them up.",
       leads u_obj;

Way -> "yard"
  with name 'yard', description "It is outside, to the south.", leads s_obj;

Room Stair "Spiral Stair"
  with name 'tower' 'lighthouse',
       description "You are halfway up, and your knees would like it minuted. A great lead weight
           hangs on a chain down the middle of the stairs, to drive the clockwork above. A slit
           of window lets in a slice of fog. The stairs go on up, or back down.",
       exits "You can go up or down.",
       u_to WatchRoom, d_to TowerFoot;

Prop -> "lead weight"
  with name 'lead' 'weight' 'chain' 'great' 'clockwork',
       description [;
        if (Done(WOUND_CLOCKWORK)) "It is wound high, and creeping down.";
        "It has run down to the end of its chain. The clockwork needs winding.";
       ],
       heft "It weighs three hundredweight.";

Prop -> "window"
  with name 'window' 'slit' 'fog' 'of', description "The same fog, from higher up.";

Way -> "stairs"
  with name 'stairs' 'stair' 'staircase' 'steps',
       description "Fifty-six each way.",
       leads u_obj,
  has  pluralname;

Room WatchRoom "Watch Room"
  with description "Here the keeper sits out the night, on a stool designed to prevent sleep. The
           clockwork that turns the lens fills half the room, with a square socket in its side. A
           card of instructions is pinned to the wall. A ladder leads up to the lamp, and the
           stairs go down.",
       exits "You can go up or down.",
       u_to LampRoom, d_to Stair;

Prop -> clockwork "clockwork"
  with name 'clockwork' 'clock' 'square' 'socket' 'mechanism' 'gears' 'machine',
       description [;
        if (Done(WOUND_CLOCKWORK)) "It ticks like a large, contented watch, crank and all.";
        "Run down. You could wind it if you had the crank that fits the socket.";
       ],
       before [;
        Receive: <<Wind self noun>>;
        Wind, Turn, SwitchOn, Use, Mend:
            if (Done(WOUND_CLOCKWORK)) "It is fully wound.";
            if (second ~= nothing or crank) print_ret (The) second, " will not fit the socket. It
                takes a crank.";
            if (~~InHand(crank)) "You need the crank. Mr Pascoe took it to the horn house.";
            remove crank;
            move fitted_crank to WatchRoom;
            Achieved(WOUND_CLOCKWORK);
            "You fit the crank and wind until you see spots. The clockwork clears its throat and
            starts to tick. Overhead, the lens begins to turn.";
       ];

Prop -> "card"
  with name 'card' 'of' 'instructions',
       description "~TO EXHIBIT THE LIGHT. 1. Wind the clockwork with the crank. 2. See that every
           prism is in the lens. 3. Fill the lamp with oil from the store. 4. Light the lamp.
           5. Do not expect thanks.~",
       heft "It is the only reading matter up here. You leave it for the long nights.";

Prop -> "stool"
  with name 'stool',
       description "It has two and a half legs.",
       heft "It is the Board's, and on the inventory.",
       before [; Enter, Use: "You try it, and have never felt more awake."; ];

Way -> "ladder"
  with name 'ladder' 'lens',
       description "The ladder leads up to the lens and the lamp.",
       leads u_obj;

Way -> "stairs"
  with name 'stairs' 'stair' 'staircase' 'steps', description "They go down.", leads d_obj,
  has  pluralname;

Prop fitted_crank "brass crank"
  with name 'brass' 'crank' 'handle',
       description "Back where it belongs.",
       heft "It says DO NOT BORROW, and you have seen why.",
       before [; Turn, Wind, Use, Insert: "The clockwork is fully wound."; ];

Room LampRoom "Lamp Room"
  with description [;
        print "Windows surround you. In the middle stands the lens, a glass beehive taller than
            you are, ";
        if (Done(MENDED_LENS)) print "with every prism in place. ";
        else print "with a gap where one prism is missing. ";
        print "Inside it waits the great lamp, ";
        if (Done(FILLED_LAMP)) print "full of oil and ready to light. ";
        else print "unlit and dry of oil. ";
        "A hatch leads east to the gallery, and the ladder goes down.";
       ],
       exits "You can go down or east.",
       d_to WatchRoom, e_to Gallery, out_to Gallery;

Prop -> lens "lens"
  with name 'lens' 'beehive' 'gap' 'prisms',
       description [;
        if (Done(MENDED_LENS)) "A thousand and eight prisms, each with a small, tired keeper
            in it.";
        "A thousand and seven prisms and one gap, which faces the shipping lane. A jackdaw's
        feather is caught in it. The missing prism must be put back.";
       ],
       before [;
        Receive:
            if (noun == prism) <<Mend self>>;
            "Only its own prism will fit the lens.";
        Mend, Fill:
            if (Done(MENDED_LENS)) "The lens is whole.";
            if (~~InHand(prism)) "You need the missing prism. A jackdaw took it to the wreck.";
            remove prism;
            Achieved(MENDED_LENS);
            "The prism slides into the gap with a click that you feel in your back teeth. The
            lens is whole.";
        Turn, Push: "Turning it is the clockwork's job.";
        Rub: "Mr Pascoe has left you nothing to polish.";
       ];

Prop -> great_lamp "great lamp"
  with name 'great' 'lamp' 'burner' 'wick' 'wicks' 'light' 'lighthouse' 'reservoir' 'beacon',
       description [;
        if (Done(FILLED_LAMP)) "Its four wicks are soaked in oil and ready to light.";
        "Four wicks and a brass reservoir, bone dry. It needs filling with a can of oil.";
       ],
       before [;
        Receive:
            if (noun == prism) <<Mend lens>>;
            if (noun == matches or lantern) <<Burn self>>;
            <<Fill self noun>>;
        Fill:
            if (Done(FILLED_LAMP)) "The great lamp is full.";
            if (second ~= nothing or can) "The great lamp takes oil from the can, and nothing
                else.";
            if (~~(InHand(can) && can.full)) "You need a can full of oil, from the store beyond
                the cottage cellar.";
            can.full = false;
            Achieved(FILLED_LAMP);
            "You pour in the oil. The wicks darken as they drink.";
        Burn, SwitchOn, Use:
            if (~~Done(FILLED_LAMP)) "The wicks are dry. Fill the lamp with oil first.";
            if (~~Done(MENDED_LENS)) "With a prism missing, the beam would miss the packet. Mend
                the lens first.";
            if (~~Done(WOUND_CLOCKWORK)) "A light that does not turn would be taken for the
                harbour. Wind the clockwork first, in the room below.";
            if (~~(TestScope(matches) || TestScope(lantern))) "You need a flame: the matches or
                the lantern.";
            Achieved(LIT_LAMP);
            deadflag = WON;
            "The flame walks round the four wicks and stands up. The lens takes hold of it, and
            a beam like a white road swings out across the sea.^^
            Far off, and then not nearly far enough off, a ship's bell rings in a hurry. The
            Punctual puts her helm over and slides past the rocks with yards to spare. Someone
            aboard is playing the piano.^^
            From the cottage comes a voice with all its consonants. ~That'll do,~ it says. You
            learn later that he has never gone so far before.";
       ];

Prop -> "windows"
  with name 'windows' 'window' 'panes',
       description "They show you yourself, holding things, in a great deal of fog.",
  has  pluralname;

Way -> "hatch"
  with name 'hatch' 'gallery', description "It leads east, into the open air.", leads e_obj;

Way -> "ladder"
  with name 'ladder', description "It goes down to the watch room.", leads d_obj;

Outdoors Gallery "Gallery"
  class Peril,
  with name 'tower' 'lighthouse',
       description "A narrow iron balcony runs round the top of the tower, with one thin rail
           between you and a fatal drop to the rocks. Out at sea, the masthead lights of the
           packet boat are feeling their way toward you. The hatch leads back west.",
       exits "The only safe way is west.",
       w_to LampRoom, in_to LampRoom,
       d_to [; return self.risk(); ],
       before [; Jump: return self.risk(); ],
       warning "It is ninety feet to the rocks. Try that again and it will kill you; the way to
           the stairs is west.",
       ending "You take the quick way down. The Board's report notes that stairs had been
           provided.";

Way -> "rail"
  with name 'rail' 'railing' 'thin' 'balcony' 'gallery' 'drop',
       description "It comes up to just below the point where it would help.",
       leads d_obj,
       before [; JumpOver: <<Go d_obj>>; ];

Distant -> "rocks"
  with name 'rocks' 'rock', description "They are called the Creditors, and they can wait.",
  has  pluralname;

Distant -> "packet boat"
  with name 'packet' 'boat' 'ship' 'punctual' 'masthead' 'lights',
       description "She is coming on dead slow. There is time to do the job properly.";

Way -> "hatch"
  with name 'hatch', description "It leads west to the lamp room.", leads w_obj;
