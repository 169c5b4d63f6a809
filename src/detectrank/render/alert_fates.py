"""What each fate of an alert means, and each reason for a miss."""

ALERT_FATES = {
    "attack-flow": "It is on an attack flow.",
    "benign-flow": "It is on a benign flow.",
    "unclear-flow": "Without seconds in the times, it fits flows with different labels.",
    "unlabelled-flow": "It is on a flow that is labelled neither attack nor benign.",
    "outside-period": "It is before the first flow or after the last.",
    "other-time": "It has a flow's addresses and ports, but not its time.",
    "no-flow": "No flow has its protocol, addresses and ports.",
    "no-five-tuple": "It lacks an address or a port.",
}
ALERT_REASONS = {
    "flagged": "An alert is on it.",
    "alert-unclear": "Without seconds in the times, its alert may be on another flow.",
    "alert-at-other-time": "An alert has its addresses and ports, but not its time.",
    "attack-flagged-elsewhere": "Only other flows of this attack have alerts.",
    "no-alert": "No alert.",
}
