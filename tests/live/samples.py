"""A script for `perf script -s`: prints each sample as JSON, without going through perf's text."""
import json


def frame(address, symbol, dso):
    return {"address": f"{address:x}", "symbol": symbol, "dso": dso}


def process_event(event):
    sample = event["sample"]
    chain = [
        frame(entry["ip"], entry.get("sym", {}).get("name"), entry.get("dso"))
        for entry in event["callchain"]
    ]
    record = {
        "event": event["ev_name"],
        "pid": sample["pid"],
        "tid": sample["tid"],
        "period": sample["period"],
        "comm": event.get("comm"),
        "leaf": frame(sample["ip"], event.get("symbol"), event.get("dso")),
        "chain": chain,
    }
    print(json.dumps(record))


def trace_unhandled(_name, _context, _fields, event):
    process_event(event)
