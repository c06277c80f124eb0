"""The example services in Python. Written from the contract; this is not the Python SDK."""

import argparse
import asyncio
import json

import conformance
import presence

SERVICES = {"presence": presence.service, "conformance": conformance.service}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("service", choices=SERVICES)
    action = parser.add_mutually_exclusive_group(required=True)
    action.add_argument("--manifest", action="store_true")
    action.add_argument("--serve", metavar="URL")
    args = parser.parse_args()

    service = SERVICES[args.service]
    if args.manifest:
        print(json.dumps(service.manifest(), indent=2))
    else:
        asyncio.run(service.serve(args.serve))


if __name__ == "__main__":
    main()
