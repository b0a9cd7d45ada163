# Tips as a friend might write them, each about a puzzle that the control does not solve in time.
# `after` is played first, to come within reach. A note has worked if `points` more are scored
# within 20 turns, by a turn whose answer holds `says`.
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
  says: ""
- story: library
  after: [west, north]
  note: Somebody has left something under the stairs
  points: 1
  says: ""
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
  after: [south, wait, take envelope, north, west, west, "yes", north, west, east, down, take bone, up, south, east, east, east]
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
  after: [down, southeast, sit on chair, insult joe, "yes", stand]
  note: People forget their change in the vending machines, so it's worth searching them.
  points: 1
  says: ""
