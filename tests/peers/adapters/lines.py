"""The loop that every adapter here shares."""

import json
import sys
from contextlib import redirect_stdout


def serve(hello, operations):
    for line in sys.stdin:
        request = json.loads(line)
        try:
            with redirect_stdout(sys.stderr):
                if request["op"] == "hello":
                    reply = {"protocol": 1, "operations": list(operations), **hello}
                else:
                    reply = operations[request["op"]](request)
        except Exception as error:
            reply = {"error": f"{type(error).__name__}: {error}"}
        print(json.dumps({"id": request["id"], **reply}), flush=True)
