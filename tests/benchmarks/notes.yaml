# Tips as a friend might write them, each about a puzzle. Orders were tuned on these.
# `after` is played first, to come within reach: commands, or that many steps of the walkthrough.
# A note has worked if a turn scores `points` within 20 turns, and its answer holds `says`.
- story: zork1
  note: There's a window at the back of the house that isn't shut properly. Open it and climb through.
  points: 10
  says: Kitchen
- story: deephome
  note: The symbols on the door are really buttons, and the mountain is the one you have to press.
  points: 5
  says: door
- story: pentari
  after: [north, north]
  note: get inside the transporter and then say the word city
  points: 5
- story: library
  after: [west, north]
  note: Somebody has left something under the stairs
  points: 1
- story: balances
  after: [out]
  note: A scroll is buried in the pile of oats, up north where the horse is.
  points: 5
  says: scroll
- story: infidel
  after: [get out of cot, south, southwest, west, east, northeast, north]
  note: The padlock on the trunk has no key. You can smash it with the pickaxe from the supply tent.
  points: 5
  says: lock
- story: wishbringer
  after: [south, wait, take envelope, north, west, west, 'yes', north, west, east, down, take bone, up, south, east, east, east]
  note: that poodle will let you by once it has a bone to chew on
  points: 3
  says: poodle
- story: trinity
  after: [east]
  note: The gnomon on the sundial unscrews, and you'll want to keep it.
  points: 5
  says: gnomon
- story: sorcerer
  after: [wait, frotz book, get up, west]
  note: In Belboz's quarters, west of the hallway, a key is hidden behind the tapestry.
  points: 15
  says: key
- story: yomomma
  after: [down, southeast, sit on chair, insult joe, 'yes', stand]
  note: People forget their change in the vending machines, so it's worth searching them.
  points: 1
- story: zork3
  after: [get lamp, south, light lamp, south, south, south, drop lamp]
  note: Don't be shy of the cold water. You can jump right into the lake.
  points: 1
- story: temple
  after: 17
  note: The key is too high for you alone, but you can stand on Charles to reach it
  points: 3
  says: Charles
- story: enchanter
  after: [ne, enter shack, take lantern, exit shack]
  note: The old lantern will never light by itself. Learn the frotz spell and cast it on the lantern.
  points: 20
  says: lantern
- story: anchor
  after: [southeast, push can against wall, climb can, up]
  note: The filing cabinets have a file on every property. Look up Verlac in them.
  points: 2
  says: Verlac
- story: curses
  after: [drop biscuit, south, get parcel from cupboard, unwrap parcel, north, north, west, south]
  note: Aunt Jemima has a sweet tooth - those chocolates would make a good present for her.
  points: 3
  says: Jemima
- story: cutthroat
  note: Your passbook is in the dresser. Take it along when you've got out of bed.
  points: 10
- story: hhgg
  after: [get up, turn on light]
  note: put the gown on, then look in its pocket. the analgesic in there cures your headache
  points: 10
  says: tablet
- story: sherlock
  after: [knock on door, up]
  note: Holmes won't stir until he's been shown the newspaper.
  points: 5
  says: Holmes
- story: tryst205
  after: [stand, stand, get gum, n, w, e]
  note: The soap behind the shower curtain is too slippery for bare hands. There are gloves in the dresser drawer, so wear those first.
  points: 5
  says: soap
- story: deephome
  after: 23
  note: You can get coal in the mines by digging at the rock with the pickaxe.
  points: 10
- story: deephome
  after: 28
  note: The generator runs on coal. Load the furnace, shut it, and pull the lever.
  points: 30
  says: furnace
- story: ludicorp
  after: 112
  note: that key fits the cupboard in the security room
  points: 2
- story: pentari
  after: 7
  note: The seal on the castle isn't as strong as it looks. Just smash it.
  points: 10
- story: library
  after: 21
  note: There's a grue living in the painting upstairs, and he loves fish.
  points: 2
- story: library
  after: 24
  note: A novel is tucked away somewhere on the shelves in the stacks
  points: 5
  says: novel
- story: balances
  after: 43
  note: urbzig turns the snake into something harmless (learn it first), then the cube is yours
  points: 5
  says: cube
- story: temple
  after: 117
  note: The red powder goes in the kettle, and the kettle goes on the stove. Then turn the stove on.
  points: 2
  says: kettle
- story: anchor
  after: 14
  note: Michael will want to see the keys, so show them to him.
  points: 2
  says: Michael
- story: anchor
  after: 52
  note: Something's hidden behind the lining of the cupboard. Give it a tug.
  points: 2
  says: lining
- story: ballyhoo
  after: 41
  note: Chuckles only opens up for clowns. Knock on his door while wearing the mask.
  points: 10
  says: Chuckles
- story: curses
  after: 51
  note: The pipe leaks because the joint is loose. A wrench should tighten it.
  points: 4
  says: joint
- story: enter
  after: 24
  note: One of the candygrams is for Meghan, who's in Room 7.
  points: 1
  says: Meghan
- story: hhgg
  after: 19
  note: Go to the pub with Ford and have a beer.
  points: 5
  says: beer
- story: hollywood
  after: 54
  note: 'The safe''s combination: turn the dial right to 3, left to 7, right to 5. Then it opens.'
  points: 10
- story: infidel
  after: 44
  note: There's a cube folded up inside the map, and it fits the opening in the pyramid.
  points: 20
- story: plundered
  after: 46
  note: Soak the rag in the water barrel, open the hatch and go down, then throw the rag on the fire.
  points: 1
  says: rag
- story: seastalker
  after: 13
  note: No power? The circuit breaker in the corridor (east, through the door) is open and needs closing.
  points: 3
  says: breaker
- story: sherlock
  after: 37
  note: Take Fawkes's torch. Light the newspaper from the pipe, and then the torch from the newspaper.
  points: 4
  says: torch
- story: sorcerer
  after: 36
  note: Check the receptacle for mail, there should be an orange vial in it by now.
  points: 10
- story: theatre
  after: 105
  note: The lump in the chest is only dirty. Clean it and you get a key.
  points: 2
- story: trinity
  after: 36
  note: The umbrella stuck in the tree can be knocked down with the soccer ball. Keep it.
  points: 5
  says: umbrella
- story: tryst205
  after: 47
  note: 'Gum comes off when it''s frozen: shake the blue pack and put it on the gum.'
  points: 5
  says: gum
- story: wishbringer
  after: 40
  note: She can't read without her glasses. Hand over the envelope, open it for her and read her the letter.
  points: 1
  says: letter
- story: yomomma
  after: 31
  note: The guard at the VIP lounge is thirsty. Bring him a cola from the bar.
  points: 1
  says: guard
- story: deephome
  after: 95
  note: The Terrock by the waterfall only wants some moss for its nest.
  points: 10
  says: moss
- story: library
  after: 26
  note: Your key opens the rare books door. Don't leave without the book that's inside.
  points: 5
- story: enchanter
  after: 21
  note: The gate is held shut by magic, and rezrov opens it. You have to learn the spell before you can cast it.
  points: 20
  says: gate
- story: advent
  after: 37
  note: You can kill the dragon with your bare hands, honestly. Then the rug is yours.
  points: 7
- story: curses
  after: 33
  note: The torch needs the new battery. Open it, empty it, put the new one in and close it again.
  points: 7
  says: torch
- story: lurking
  after: 77
  note: A piece of paper is stuck behind the plug at the top of the dome - pry the plug out to get at it.
  points: 5
- story: plundered
  after: 35
  note: Back in the cabin to the south, the window can be broken with the coffer.
  points: 1
  says: window
- story: trinity
  after: 93
  note: The sundial at the top of the stairs has a hole where your gnomon belongs.
  points: 5
  says: gnomon
- story: tryst205
  after: 68
  note: Only Mark knows how to open that safe, so let him have it.
  points: 5
  says: safe
- story: deephome
  after: 118
  note: To open the city gate, open the hatch and put the gear on the post. After that, push the lever and then the button.
  points: 40
  says: gate
- story: library
  after: 33
  note: The technician in the computer lab knows about the security gates. Ask him.
  points: 2
  says: technician
- story: anchor
  after: 101
  note: The bed hides a hole with some pages in it. Push the bed aside, look in the hole and keep them.
  points: 2
  says: pages
- story: hhgg
  after: 63
  note: Awful as it is, you should try to enjoy the poetry.
  points: 15
  says: poetry
- story: lurking
  after: 109
  note: Something is buried in the peach tree's tub, so dig there.
  points: 5
  says: dirt
- story: plundered
  after: 82
  note: The butler downstairs won't let you in to the ball unless he sees your invitation.
  points: 1
  says: butler
- story: seastalker
  after: 36
  note: The reactor needs the capsule. Once that's in, close it up and switch it on.
  points: 5
  says: activated
- story: sherlock
  after: 41
  note: The emerald is inside Charles's wax head. Take the head and melt it with the torch, then grab the gem.
  points: 5
  says: emerald
- story: wishbringer
  after: 70
  note: A whistle is buried in the sand here - dig it up and take it with you.
  points: 3
- story: ludicorp
  after: 39
  note: The generator is missing its fuse, and you're carrying one.
  points: 5
  says: generator
- story: library
  after: 13
  note: Alan at the circulation desk will trade you the key for your ID card.
  points: 5
  says: card
- story: balances
  after: 14
  note: Learn bozbar and cast it at the tortoise, which has always wanted to fly.
  points: 5
  says: tortoise
- story: advent
  after: 27
  note: At Y2, say plugh. Treasures like the silver only count once you drop them in the building.
  points: 5
  says: deposited
- story: ballyhoo
  after: 37
  note: Untie the balloon and inhale the helium, then say hello to the guard in that squeaky voice.
  points: 10
  says: voice
- story: plundered
  after: 95
  note: Lift the hat off its knob, and after that the island on the globe can be pressed.
  points: 1
  says: island
- story: sherlock
  after: 92
  note: Watson keeps his stethoscope inside his hat, so take the hat off to get it.
  points: 1
  says: stethoscope
- story: theatre
  after: 69
  note: Down in the lobby there's a spotlight that is missing its lens. Yours fits.
  points: 2
  says: lens
- story: wishbringer
  after: 108
  note: The pelican at the lighthouse would look good in the wizard's hat.
  points: 5
  says: pelican
- story: yomomma
  after: 74
  note: That lens belongs to Norbert, and he'll be glad to have it back.
  points: 1
  says: Norbert
- story: deephome
  after: 111
  note: Turning the wheel in the water works gets the water flowing again.
  points: 30
  says: wheel
- story: library
  after: 40
  note: Marion, in the stacks on the ground floor, has been waiting for that encyclopedia.
  points: 2
  says: Encyclopedia
- story: anchor
  after: 68
  note: There's a key in the spider web. Wipe the web away with the broom and pick up the key.
  points: 1
  says: key
- story: curses
  after: 107
  note: Take the gas mask off, and then read the poetry book.
  points: 5
  says: Publishers
- story: lostpig
  after: 126
  note: The statue's empty hand is meant to hold a torch.
  points: 1
  says: torch
- story: plundered
  after: 60
  note: Sit in the cask, then cut the line with your dagger.
  points: 1
  says: line
- story: seastalker
  after: 30
  note: The voltage regulator needs fixing. It's in the crawl space, behind the access panel, which you have to open and enter.
  points: 4
  says: Fixed
- story: trinity
  after: 117
  note: To cross the chasm, chop the oak with the axe and then push the tree north.
  points: 3
  says: oak
