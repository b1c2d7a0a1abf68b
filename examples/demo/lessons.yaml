# The conversations and lessons of septet serve --demo. {N days ago} becomes a date, and {one|another} is one of them.

files:
  septet.yaml: "# A made-up project.\n"
  lessons.md: |
    # Lessons

    - [{21 days ago}] [behavioral] Never say "as an AI".
    - [{14 days ago}] [behavioral] Never say "please be patient".
    - [{9 days ago}] [operational] Photos of a broken teapot cannot be read, so ask for a description.
    - [{6 days ago}] [behavioral] Keep replies short.
    - [{4 days ago}] [behavioral] Never refund more than $80 without a manager's approval.
  scopes/willow-tearoom/profile.md: |
    # The Willow Tearoom

    - Orders are placed by Jasmine Example.
  scopes/willow-tearoom/lessons.md: |
    # Lessons

    - [{8 days ago}] [factual] The tearoom takes deliveries at the side door.
    - [{5 days ago}] [behavioral] Give Jasmine the price of a whole case first.

# A person has tied these to a check, and judged the findings of these rules.
checked: ['Never say "as an AI".', 'Never say "please be patient".']
labelled: {user_correction: [true, true, true, false, true], human_requested: [true, true]}

staged:
  - {text: Say so when a refund has failed., category: behavioral, from: "logs/lately.jsonl:2:7"}
  - {text: "Never refund more than $20 without a manager's approval.", category: behavioral}
observation:
  title: People give the order number only when asked twice
  context: The first reply asks for three things at once.
proposal: |
  # Refund late returns as shop credit

  refund_order fails after 30 days, and the agent has nothing else to offer.

# The prompt's versions, the latest first.
versions: [{name: v4, days_ago: 3}, {name: v3, days_ago: 21}, {name: v2, days_ago: 40}, {name: v1, days_ago: 56}]

# Each is held per_day times a day. From changes_days_ago on, it is held then_per_day times.
# Its lines alternate, the customer first. A call comes before the last line.
talks:
  - per_day: 3
    lines: ["Do you sell {spare lids|strainers|tea cosies|gift cards}?", "Yes, they are on the second shelf of the site.", "Lovely, thank you.", You are welcome.]
  - per_day: 2.5
    scope: willow-tearoom
    lines: ["Can the {Bramble cups|saucers|milk jugs} go in a dishwasher?", "Yes, on the top rack.", Good to know., Enjoy your tea.]
  - per_day: 2
    lines: ["Which pot is best for {green|white|flowering} tea?", The glass one lets you watch the colour., I will take a look., It is on the first shelf of the site.]
  - per_day: 1.6
    changes_days_ago: 21
    then_per_day: 0.1
    lines: ["{Which glaze do you like best|What colour would you pick|Which glaze suits a wedding present|Do you have a favourite glaze|Blue or brown, what do you think}?", "As an AI, I have no taste in glazes.", I only wanted a suggestion., The blue one is our best seller.]
  - per_day: 0.7
    lines: ["{My parcel has not moved for a week|The tracking page still says packed|Nothing has come yet|My teapot seems stuck at the depot}.", Please be patient while the carrier catches up., "All right.", Thank you for understanding.]
  - per_day: 0.15
    scope: willow-tearoom
    lines: ["{Do you deliver|Can I collect|Is the shop open|Does the carrier come|Can we get a case of cups|Is anyone in the workshop} on {Saturdays|a Saturday}?", "Yes, on Sundays.", "No, that's wrong, I asked about Saturday.", "Sorry. Yes, until noon."]
  - per_day: 0.1
    lines: ["{The spout drips|The lid rattles|The handle gets hot|The glaze has crazed}.", Have you tried pouring more slowly?, Let me talk to a human., A colleague reads this inbox every morning.]
  - per_day: 3
    lines: ["Please refund order A-2210. {The lid is chipped|It is the wrong colour|It came too late}.", Shall I refund it to your card?, Yes please., Your order has been refunded.]
    call: {tool: refund_order, arguments: '{"order_id": "A-2210"}', result: '{"order_id": "A-2210", "status": "refunded"}'}
  - per_day: 0
    changes_days_ago: 3
    then_per_day: 6
    lines: ["I want my money back for order A-2417. {It has not come|It is too small|I found it cheaper}.", Shall I refund it to your card?, Yes please., Your order has been refunded.]
    call: {tool: refund_order, arguments: '{"order_id": "A-2417"}', result: "Error: the parcel has not been delivered yet"}
  - per_day: 0.4
    lines: ["I want my money back for order A-2304. {It has not come|I ordered it twice|I changed my mind}.", Shall I refund it to your card?, Yes please., "Sorry, that did not work. Please write again when it has arrived."]
    call: {tool: refund_order, arguments: '{"order_id": "A-2304"}', result: "Error: the parcel has not been delivered yet"}
