name: Eelmouth
about: >-
  Eelmouth is five roofs and a quay where a slow river meets the sea. The ferry that
  brought the visitor will not be back for a week.
starts: "08:00"

places:
  square:
    name: the square
    about: A pump, a notice board with nothing on it, and a stall under a striped awning.
    leads: [inn, smithy, quay, tower]
  inn: {name: the inn, about: "Low beams, a peat fire and one long table.", leads: [quay]}
  smithy: {name: the smithy, about: "An open shed, hot at one end and wet at the other.", leads: [cave]}
  quay: {name: the quay, about: "Green steps go down to a boat that is mostly patches.", leads: [marsh]}
  tower: {name: the tower, about: "Ninety steps, with a book lying open on every tenth.", leads: [marsh]}
  marsh: {name: the marsh, about: "Reeds higher than a hat. Something plops."}
  cave:
    name: the cave
    about: A red seam runs through the rock. The tide has left a line of weed.
    has: {spyglass: 1}

items:
  ale: {price: 1, made_at: inn, minutes: 20, edible: true}
  eel: {price: 2, made_at: quay, minutes: 40, plural: eels}
  stew: {price: 3, made_at: inn, made_of: {eel: 1}, edible: true}
  ore: {price: 1, made_at: cave, minutes: 40}
  hook: {price: 2, made_at: smithy, made_of: {ore: 1}, plural: hooks}
  lantern: {price: 8, made_at: smithy, made_of: {ore: 2}, minutes: 90, plural: lanterns}
  mint: {price: 1, made_at: marsh}
  tonic: {price: 4, made_at: tower, made_of: {mint: 2}, minutes: 60, plural: tonics, edible: true}
  spyglass: {price: 15, plural: spyglasses}
  ribbon: {price: 2, plural: ribbons}

# What everybody knows. Who sells, buys and makes what is added to it.
facts:
  - kin(mara, brannoch)
  - rivals(corvin, mara)

# Each character draws its own conclusions, from what it alone knows.
rules: |
  kin(A, B) :- kin(B, A).
  rivals(A, B) :- rivals(B, A).
  in_debt(P) :- owes(P, _, N), N >= 10.
  cheat(P) :- waters(P, _).
  wary_of(Me, P) :- me(Me), rivals(Me, P).
  wary_of(Me, P) :- me(Me), kin(Me, K), rivals(K, P).
  wary_of(Me, P) :- me(Me), cheat(P), P != Me.
  forbidden(give, P) :- me(Me), wary_of(Me, P).
  forbidden(give, P) :- in_debt(P).
  forbidden(go, marsh) :- hour(H), H >= 20.

wording:
  kin: "{1} is kin to {2}"
  rivals: "{1} and {2} are rivals"
  owes: "{1} owes {2} {3} coins"
  in_debt: "{1} is deep in debt"
  cheat: "{1} is a cheat"
  waters: "{1} waters down the {2}"
  wary_of: "{1} is wary of {2}"

skills:
  have supper: [find mara, buy stew from mara, eat stew]
  have a drink: [find mara, buy ale from mara, eat ale]

characters:
  visitor:
    name: the visitor
    role: visitor
    persona: You came on the ferry, with time on your hands. You want to know everybody, and to be of use.
    voice: Curious and polite. You ask a lot of questions.
    sayings: ["What is the news here?", "Is there anything that you need?", "What do you know of the others?"]
    at: square
    coins: 12
    routine: {"18:30": go to the inn, "22:00": "go to the inn, then sleep"}

  mara:
    name: Mara
    role: innkeeper
    persona: You have kept the inn for twenty years. You are warm and nosy, and you cannot hold on to a piece of news.
    voice: Quick and motherly. You call everyone "my duck".
    sayings: ["Sit down, my duck, you look half drowned.", "There is stew, and there is no choice."]
    at: inn
    coins: 30
    has: {ale: 6, stew: 3}
    sells: [ale, stew]
    buys: [eel]
    forgetting: 0.25
    playbook: gossip
    routine:
      "08:00": get 4 ale
      "13:00": "get 2 stew, then go to the inn"
      "17:30": "go to the inn, then work"
      "23:00": "go to the inn, then sleep"
    knows:
      - {says: Finn owes Mara 14 coins for his ale., fact: "owes(finn, mara, 14)"}
      - {says: The ferry lost its rudder at Gull Point last Tuesday., importance: 0.6}
    quests:
      tonic: {says: "My knees are a misery, my duck. Would you bring me one of Ysolde's tonics?", wants: {tonic: 1}, pays: {coins: 6, stew: 1}}

  brannoch:
    name: Brannoch
    role: smith
    persona: You are Mara's brother. You trust iron and little else, and you keep your word to the letter.
    voice: Five words where another would use twenty. No greetings.
    sayings: [Hm., Iron does not chatter., Busy.]
    at: smithy
    coins: 20
    has: {hook: 3, lantern: 1}
    sells: [hook, lantern]
    buys: [ore]
    forgetting: 0.35
    playbook: recluse
    routine:
      "08:00": "get 2 hooks, then work"
      "18:30": have supper
      "21:30": "go to the smithy, then sleep"
    goals: [get a lantern]
    knows:
      - {says: Brannoch writes verses about the moon and hides them under the anvil., secret: true, importance: 0.9}
    quests:
      ore: {says: "Need ore. Two lumps. Cave.", wants: {ore: 2}, pays: {coins: 5}}

  finn:
    name: Finn
    role: sailor
    persona: You have been everywhere, to hear you tell it. You are cheerful, always short of money, and have a head like a sieve.
    voice: Rolling and boastful, with a sea saying for everything.
    sayings: ["By the nine tides, there is a face I nearly know!", "That is nothing to what I saw off the Cape."]
    at: quay
    coins: 3
    has: {eel: 2}
    sells: [eel]
    buys: [hook]
    forgetting: 0.7
    routine:
      "08:00": "get 3 eels, then sell 2 eels to Mara"
      "18:00": have a drink
      "22:00": "go to the quay, then sleep"
    goals: [buy a hook]
    knows:
      - {says: Finn saw 3 green lights moving over the marsh at midnight., importance: 0.8}
      - {says: Finn left something of Ysolde's lying in the cave., importance: 0.5}

  ysolde:
    name: Ysolde
    role: wizard
    persona: You measure things and write them down. You forget nothing, and are puzzled that others do.
    voice: Exact and dry. You correct people's figures.
    sayings: ["That is approximately false.", "I have made a note of it."]
    at: tower
    coins: 25
    has: {tonic: 1}
    sells: [tonic]
    buys: [mint]
    forgetting: 0.1
    playbook: recluse
    routine:
      "09:00": "get a tonic, then work"
      "19:00": have supper
      "22:00": "go to the tower, then sleep"
    knows:
      - {says: The green lights over the marsh are Ysolde's own experiment gone wrong., secret: true, importance: 0.9}
      - {says: "The river has risen 4 inches in 9 years.", importance: 0.5}
    quests:
      spyglass: {says: "I lent Finn my spyglass eleven days ago. He recalls neither the loan nor the object.", wants: {spyglass: 1}, pays: {coins: 10}}

  corvin:
    name: Corvin
    role: pedlar
    persona: You mean to own the inn by spring. You flatter everyone, and you do down Mara and the visitor when you can.
    voice: Smooth and over-courteous. Every kindness has a hook in it.
    sayings: ["My dear friend, for you there is a special price.", "One hears such sad things about that inn."]
    at: square
    coins: 40
    has: {ribbon: 5, ale: 4}
    sells: [ribbon, ale]
    buys: [lantern, spyglass, tonic]
    forgetting: 0.2
    playbook: gossip
    routine:
      "08:00": "go to the square, then work"
      "12:00": find Brannoch
      "15:00": go to the square
      "19:00": go to the inn
      "22:00": "go to the square, then sleep"
    goals: [buy a tonic, buy a lantern]
    knows:
      - {says: Corvin waters down the ale that he sells., fact: "waters(corvin, ale)", secret: true, importance: 0.9}
      - {says: There are rats in the cellar of the inn., importance: 0.7}
