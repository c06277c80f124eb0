//! `parity live` over copies of the Go and Python peers, each with one bug.
//!
//! All of a language's copies are built once and served by one process.

use std::io::{self, BufRead, BufReader};
use std::process::Command;

use testkit::{Process, Server, stdout};

use super::failed_by;
use crate::Project;

/// The copy's name, each piece of its source that is replaced, and the cases that it must fail.
type Bug = (&'static str, &'static [(&'static str, &'static str)], &'static [&'static str]);

const PYTHON_HANDLER_CALL: &str = "asyncio.wait_for(self.handler(params), HANDLER_BOUND_SECONDS)";
const PYTHON_FAILURE: &str = r#"return {"error": "the handler failed"}"#;

const PYTHON: &[Bug] = &[
    ("py_forgets_aliases", &[("by_alias=True, ", "")], &["wire_names", "sent_as_declared"]),
    (
        "py_declares_its_own_name",
        &[("field.serialization_alias or name", "field.alias or name")],
        &["sent_as_declared"],
    ),
    ("py_sends_extra_fields", &[("include=declared, ", "")], &["sent_as_declared"]),
    (
        "py_sends_a_computed_field",
        &[
            ("include=declared, ", r#"exclude={"extra"}, "#),
            ("if decorators.computed_fields:", "if False:"),
            ("import BaseModel, ConfigDict", "import computed_field, BaseModel, ConfigDict"),
            ("    manifest: str\n", COMPUTED_FIELD),
        ],
        &["sent_as_declared"],
    ),
    (
        "py_sends_another_type",
        &[
            (" or decorators.field_serializers", ""),
            ("import BaseModel, ConfigDict", "import field_serializer, BaseModel, ConfigDict"),
            ("    manifest: str\n", FIELD_SERIALIZER),
        ],
        &["sent_as_declared"],
    ),
    ("py_sets_a_skipped_param", &[(" if name in names", "")], &["skipped_param"]),
    ("py_short_bound", &[("SECONDS = 1.0", "SECONDS = 0.7")], &["within_the_bound"]),
    ("py_long_bound", &[("SECONDS = 1.0", "SECONDS = 1.4")], &["past_the_bound"]),
    (
        "py_short_bound_in_silence",
        &[("SECONDS = 1.0", "SECONDS = 0.7"), ("except Exception as", SILENT_TIMEOUT)],
        &["within_the_bound"],
    ),
    (
        "py_retries",
        &[
            (PYTHON_HANDLER_CALL, "asyncio.wait_for(twice(self.handler, params), 1)"),
            ("@dataclass\n", TWICE),
        ],
        &["no_retry"],
    ),
    (
        "py_retries_after_it_replies",
        &[(PYTHON_FAILURE, r#"asyncio.create_task(self.handler(params)); return {"error": "x"}"#)],
        &["no_retry", "no_retry_at_the_bound"],
    ),
    (
        "py_retries_at_the_bound",
        &[("except Exception as", RETRIED_TIMEOUT)],
        &["no_retry_at_the_bound"],
    ),
];

const COMPUTED_FIELD: &str = "
    manifest: str
    @computed_field
    def n(self) -> int: return 1
";

const FIELD_SERIALIZER: &str = "
    manifest: str
    @field_serializer('own_name')
    def write(self, _): return 'yes'
";

const SILENT_TIMEOUT: &str = "except TimeoutError: raise asyncio.CancelledError
        except Exception as";

const RETRIED_TIMEOUT: &str = "except TimeoutError:
            asyncio.create_task(self.handler(params))
            return {'error': 'x'}
        except Exception as";

const TWICE: &str = "
async def twice(handler, params):
    try:
        return await handler(params)
    except Exception:
        return await handler(params)

@dataclass
";

const GO_HANDLER_CALL: &str = "found, result, err := handler(ctx, decoded)";

const GO: &[Bug] = &[
    ("go_forgets_snake_case", &[("isTagged && !writes", "!writes")], &["wire_names"]),
    (
        "go_lets_a_result_marshal_itself",
        &[("!writesJSON", "(true || writesJSON)")],
        &["sent_as_declared"],
    ),
    ("go_short_bound", &[("= time.Second", "= 700 * time.Millisecond")], &["within_the_bound"]),
    ("go_long_bound", &[("= time.Second", "= 1400 * time.Millisecond")], &["past_the_bound"]),
    (
        "go_retries",
        &[(
            GO_HANDLER_CALL,
            "found, result, err := handler(ctx, decoded)
            if err != nil { found, result, err = handler(ctx, decoded) }",
        )],
        &["no_retry", "no_retry_at_the_bound"],
    ),
];

const SERVE_PYTHON: &str = r#"
import asyncio, importlib, sys

url, *names = sys.argv[1:]
services = []
for name in names:
    for module in [it for it in sys.modules if it.split(".")[0] in ("triggers", "conformance")]:
        del sys.modules[module]
    sys.path[0] = name
    services.append(importlib.import_module("conformance").service)

async def serve():
    await asyncio.gather(*(service.serve(url) for service in services))

asyncio.run(serve())
"#;

fn python_peers(project: &Project) -> Command {
    for (name, replacements, _) in PYTHON {
        project.add_python_sdk(name);
        project.copy("examples/peers/python", name);
        project.replace_in(name, &[("conformance_python", name)]);
        project.replace_in(name, replacements);
    }
    let mut python = project.write("serve.py", SERVE_PYTHON).python(".");
    python.arg("serve.py");
    python
}

fn go_peers(project: &Project) -> Command {
    project.add_go_sdk("go");
    let (mut imports, mut starts) = (String::new(), String::new());
    for (name, replacements, _) in GO {
        let (folder, package) = (format!("go/{name}"), format!("example.com/triggers/{name}"));
        project.add_go_sdk(&folder);
        project.copy("examples/peers/go/cmd/peer", &format!("{folder}/peer"));
        for file in ["go.mod", "go.sum", "peer/main.go", "peer/presence.go"] {
            std::fs::remove_file(project.path(&folder).join(file)).unwrap();
        }
        let as_a_package = [
            ("package main", "package peer"),
            ("\"example.com/triggers\"", &*format!("triggers {package:?}")),
            ("conformanceService", "Service"),
            ("conformance_go", name),
        ];
        project.replace_in(&folder, &as_a_package);
        project.replace_in(&folder, replacements);
        imports += &format!("import {name} \"{package}/peer\"\n");
        starts += &format!("go {name}.Service().Serve(context.Background(), os.Args[1])\n");
    }
    let main = format!(
        r#"package main
        import ("context"; "os")
        {imports}
        func main() {{ {starts} select {{}} }}"#
    );
    stdout(project.write("go/all/main.go", main).go("go").args(["build", "-o", "serve", "./all"]));
    Command::new(project.path("go/serve"))
}

/// Starts a program that serves a copy for each bug, and waits until all are serving.
fn serving(mut program: Command, url: &str, bugs: &[Bug]) -> Process {
    let (lines, output) = io::pipe().unwrap();
    program.arg(url).args(bugs.iter().map(|(name, ..)| name));
    let process = Process::spawn(program.stdout(output).stderr(std::process::Stdio::null()));
    drop(program);
    assert_eq!(BufReader::new(lines).lines().take(bugs.len()).count(), bugs.len());
    process
}

#[test]
fn each_bug_of_a_peer_fails_its_own_cases() {
    let server = Server::start();
    let project = Project::new().with("NATS_URL", server.url());
    let _python = serving(python_peers(&project), &server.url(), PYTHON);
    let _go = serving(go_peers(&project), &server.url(), GO);

    let names = Vec::from_iter(PYTHON.iter().chain(GO).map(|(name, ..)| *name));
    let (code, report) = project.report(&format!("parity live {}", names.join(" ")));
    assert_eq!(code, 1);
    for (name, _, cases) in PYTHON.iter().chain(GO) {
        assert_eq!(failed_by(&report, name), *cases, "{name}: {:#}", report["findings"]);
    }
}
