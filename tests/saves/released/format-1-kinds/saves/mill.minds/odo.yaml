# Minds its own affairs by day, and is sociable in the evening.
name: Villager
game: village
start: busy

states:
  busy:
    do: See to your own affairs. Stop only for real news.
    may: [chat, offer, accept, errand, goal, rest]
    tree:
      selector:
        - action: offer
        - action: accept
        - action: errand
        - action: goal
        - {guard: has_news, action: chat}
  sociable:
    do: Talk to whoever is there.
    may: [chat, offer, accept, rest]
    tree:
      selector: [{action: chat}, {action: offer}, {action: accept}]

transitions:
  - {from: busy, to: sociable, when: the day's work is done., guard: hour >= 18}
  - {from: sociable, to: busy, when: there is work to do., guard: hour >= 6 and hour < 18}
