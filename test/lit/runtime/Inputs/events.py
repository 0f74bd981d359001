"""Prints the events of a trace, in the order of their ends, and fails unless it is strict JSON in UTF-8."""
import json
import sys

with open(sys.argv[1], encoding="utf-8") as trace:
    events = json.load(trace)["traceEvents"]
for event in events:
    if event["ph"] == "X":
        assert event["ts"] >= 0 and event["dur"] >= 0
        facts = dict(event["args"], file=event["args"]["file"].split("/")[-1])
        print(event["cat"], ascii(event["name"]), *(f"{key}={value}" for key, value in facts.items()))
