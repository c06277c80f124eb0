//! Flows as people save them, and past the limits.

use triggers_core::flow::Flow;

use crate::{END, finds, flow};

const CLEAN: &str = "nodes:
  - id: in
    kind: source
    fields: {né: string}
  - {id: 007, kind: condition, cel: 'true'}
  - {id: end, kind: action, inputs: {x: {field: gone}}}
edges:
  - {source: in, target: '007'}
  - {source: 007, source_port: 'true', target: end}
";

#[test]
fn every_spelling_gives_the_same_finding_in_the_same_place() {
    let anchors = CLEAN
        .replace("nodes:", "shared: &action {kind: action}\nnodes:")
        .replace("kind: action, inputs", "<<: *action, inputs");
    let spellings = [
        CLEAN.to_owned(),
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        format!("%YAML 1.2\n---\n# né\n{}...\n", CLEAN.replace('\n', "  # note\n")),
        CLEAN.replace("'true'", "true"),
        CLEAN.replace("'true'", "True"),
        CLEAN
            .replace("id: in", "id: &first in\n    x-position: [1, .inf]")
            .replace("source: in", "source: *first"),
        anchors,
    ];
    for text in spellings {
        finds(&text, &[("field_unavailable", "gone")]);
    }
}

#[test]
fn json_is_read_with_its_tabs_and_escapes() {
    let text = r#"{
        "nodes": [{"id": "\ud83d\ude00\/","kind":"source"},{"id":"b","kind":"action"}],
        "edges":[{"source":"😀/","target":"b"},{"source":"b","target":"c"}]
    }"#;
    let text = &text.replace(' ', "\t");
    finds(text, &[("node_unknown", "\"c\"")]);
}

#[test]
fn a_misspelt_key_is_one_finding_with_a_guess() {
    for (right, wrong) in [
        ("nodes", "node"),
        ("edges", "egdes"),
        ("kind", "knid"),
        ("fields", "feilds"),
        ("cel", "cell"),
        ("source_port", "sourcePort"),
        ("target", "traget"),
        ("field", "feild"),
    ] {
        let text =
            CLEAN.replace("gone", "né").replacen(&format!("{right}:"), &format!("{wrong}:"), 1);
        let found = finds(&text, &[("key_unknown", wrong)]);
        assert_eq!(found[0].help, Some(format!("did you mean {right:?}?")));
    }
}

#[test]
fn a_value_of_the_wrong_shape_is_named() {
    let cases = [
        ("id: end, kind: acton", "acton"),
        ("id: end, kind: service_in, fields: {a: str}", "str"),
        ("id: end, kind: action, inputs: {a: id}", "id"),
    ];
    for (node, culprit) in cases {
        finds(&flow(&[node], "in end"), &[("flow_invalid", culprit)]);
    }
    for text in [
        "",
        "# nothing",
        "[]",
        "nodes: []",
        "nodes: 3",
        &flow(&["id: end, kind: action, inputs: {a: {field: id, cel: id}}"], "in end"),
    ] {
        assert_eq!(
            crate::findings(text).iter().map(|finding| finding.code).collect::<Vec<_>>(),
            ["flow_invalid"],
            "{text}"
        );
    }
}

#[test]
fn text_that_is_no_flow_is_refused_at_its_fault() {
    for (text, words, line) in [
        ("né: 1\nnodes: [\n  }", "not valid YAML", 2),
        ("né: 1\nnodes: []\nnodes: []", "duplicate", 3),
        ("né: 1\nnodes: *gone", "not valid YAML", 2),
    ] {
        let error = Flow::parse(text).unwrap_err();
        assert!(error.message.contains(words), "{error}");
        assert_eq!(text[..error.span.unwrap().end].lines().count(), line, "{text}");
    }
    let two = format!("{0}---\n{0}", flow(&[END], "in end"));
    assert!(Flow::parse(&two).unwrap_err().message.contains("document"));
}

#[test]
fn a_flow_past_a_limit_is_refused() {
    let aliases = (1..12).fold("a0: &a0 [x]\n".to_owned(), |text, n| {
        format!("{text}a{n}: &a{n} [{}]\n", vec![format!("*a{}", n - 1); 9].join(","))
    });
    for (text, words) in [
        (" ".repeat(33 << 20), "larger than 32 MiB"),
        ("[".repeat(100_000), "more than 32 levels"),
        (aliases, "too large"),
    ] {
        let error = Flow::parse(&text).unwrap_err();
        assert!(error.message.contains(words), "{error}");
    }
}

#[test]
fn any_valid_json_is_read_and_its_findings_stay_in_place() {
    let json = |raw: &str| {
        let source = format!(r#"{{"id": "a{raw}{raw}", "kind": "source", "x-{raw}": 1}}"#);
        let edge = format!(r#"{{"source": "a{raw}{raw}", "target": 7.0}}"#);
        format!(r#"{{"nodes": [{source}], "edges": [{edge}]}}"#)
    };
    for raw in "\u{7f}\u{80}\u{85}\u{9f}\u{a0}\u{2028}\u{feff}\u{fffe}\u{ffff}".chars() {
        for text in [json(&raw.to_string()), format!("\u{feff}{}", json(&format!("{raw} ")))] {
            let found = finds(&text, &[("node_unknown", "7.0")]);
            assert!(found[0].message.contains(r#""7.0""#), "{found:?}");
            let flow = Flow::parse(&text).unwrap();
            assert!(flow.analyze(&[]).node_ids().all(|id| id.starts_with(&format!("a{raw}"))));
        }
    }
    for text in [json("").replace(": ", "\n:\n"), format!("\t\r\n\t{}\n\t", json(""))] {
        finds(&text, &[("node_unknown", "7.0")]);
    }
}

#[test]
fn an_odd_space_is_named_where_it_stands() {
    for (plain, odd) in [
        ("nodes:", "nodes:~"),
        ("id: in", "id:~in"),
        ("kind: source", "kind:~source"),
        ("kind: source", "kind~: source"),
        ("kind: source", "kind: source~"),
        ("    kind", "   ~kind"),
        ("fields: {", "fields:~{"),
        ("né: string", "né~: string"),
        ("- id: in", "-~id: in"),
        ("kind: action", "kind:~action"),
        ("edges:", "edges:~"),
    ] {
        for (space, name) in [("\u{a0}", "a no-break space"), ("\u{202f}", "U+202F")] {
            let text = CLEAN.replace("gone", "né").replacen(plain, &odd.replace('~', space), 1);
            let (advice, span) = match Flow::parse(&text) {
                Err(error) => (error.message, error.span.unwrap()),
                Ok(_) => {
                    let first = crate::findings(&text).remove(0);
                    (first.help.unwrap(), first.span)
                }
            };
            assert!(advice.contains(name) && text[span].contains(space), "{odd}: {advice}");
        }
    }
    let harmless = CLEAN.replace("id: in", "id: in\n    name: 'a:\u{a0}b'") + "  - ]";
    assert!(!Flow::parse(&harmless).unwrap_err().message.contains("no-break"));
}

#[test]
fn a_comment_from_another_language_is_named_where_it_stands() {
    let json = "{\n\"nodes\": [{\"id\": \"//é\", \"kind\": \"source\"}],\n\"edges\": []\n}\n";
    finds(json, &[]);
    for text in [
        format!("// note\n{json}"),
        format!("{json}// note"),
        json.replacen("{\n", "{\n  // note: this\n", 1),
        json.replace("],\n", "], // note\n"),
        json.replace("[]", "[] /* note */"),
        json.replace("[]", "[\n// note\n]").replace('\n', "\r\n"),
        CLEAN.replace("edges:", "// note\nedges:"),
    ] {
        let error = Flow::parse(&text).unwrap_err();
        assert!(error.message.contains("has a comment"), "{text}: {error}");
        assert!(text[error.span.unwrap().end..].starts_with(" note"), "{text}");
    }
}
