//! The picker, against the check and against a plain search of the paths.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;
use triggers_core::flow::Flow;

use crate::{END, findings, flow, manifests, presence};

#[test]
fn it_gives_types_and_origins() {
    let default = "id: m, kind: mapping, outputs: {p_on: {cel: 'false'}, n: {cel: 'string(n)'}}";
    let flow = Flow::parse(&flow(
        &[&presence("a", "p"), default, "id: ok, kind: action", END],
        "in a ok end, a:failed m end",
    ))
    .unwrap();
    let manifests = manifests();
    let analysis = flow.analyze(&manifests);
    let offer = |name: &str, ty: &str, origins: &[&str]| {
        json!({
            "name": name, "type": ty, "optional": name == "p_site", "origins": origins,
        })
    };
    let (id, n) = (offer("id", "string", &["in"]), offer("n", "int", &["in"]));

    assert_eq!(json!(analysis.fields("m")), json!([id, n]));
    assert_eq!(
        json!(analysis.fields("ok")),
        json!([id, n, offer("p_on", "bool", &["a"]), offer("p_site", "string", &["a"])])
    );
    assert_eq!(
        json!(analysis.fields("end")),
        json!([id, offer("n", "int or string", &["in", "m"]), offer("p_on", "bool", &["a", "m"])])
    );
    assert_eq!(analysis.fields("nobody"), None);
}

/// Node 0 is the source. Any other is a lookup, or a mapping, that provides `r<group>_on`.
#[derive(Clone, Debug)]
struct Shape {
    nodes: Vec<(bool, usize)>,
    edges: Vec<(usize, bool, usize)>,
}

const GROUPS: usize = 4;

impl Shape {
    /// The flow, in which node `at` also binds `fields`. Mappings pad the record past one word of
    /// bits.
    fn text(&self, at: usize, fields: &[String]) -> String {
        let name = |node: usize| if node == 0 { "in".to_owned() } else { format!("n{node}") };
        let node = |(index, &(is_lookup, group)): (usize, &(bool, usize))| {
            let padding =
                (0..20).map(|n| format!(", pad{index}x{n}: {{cel: '1'}}")).collect::<String>();
            let mapping = format!(
                "id: n{index}, kind: mapping, outputs: {{r{group}_on: {{cel: 'true'}}{padding}}}"
            );
            if is_lookup { presence(&name(index), &format!("r{group}")) } else { mapping }
        };
        let mut nodes: Vec<_> = self.nodes.iter().enumerate().skip(1).map(node).collect();
        let inputs: Vec<_> =
            fields.iter().map(|field| format!("{field}: {{field: {field}}}")).collect();
        nodes.push(format!("id: user, kind: action, inputs: {{{}}}", inputs.join(", ")));
        let mut edges = String::new();
        for &(source, is_failed, target) in &self.edges {
            let source = name(source) + if is_failed { ":failed" } else { "" };
            edges += &format!("{source} {},", name(target));
            if target == at {
                edges += &format!("{source} user,");
            }
        }
        flow(&nodes.iter().map(String::as_str).collect::<Vec<_>>(), &edges)
    }

    /// Whether some path reaches `at` with no node giving `group`.
    fn has_path_without(&self, group: usize, at: usize) -> bool {
        let mut reached = BTreeSet::from([0]);
        for _ in &self.nodes {
            for &(source, is_failed, target) in &self.edges {
                if reached.contains(&source)
                    && (source == 0 || is_failed || self.nodes[source].1 != group)
                {
                    reached.insert(target);
                }
            }
        }
        reached.contains(&at)
    }
}

fn shapes() -> impl Strategy<Value = (Shape, usize)> {
    (2..9_usize).prop_flat_map(|count| {
        let nodes = prop::collection::vec((any::<bool>(), 0..GROUPS), count);
        let edges = prop::collection::vec((0..count, any::<bool>(), 1..count), 0..count);
        (nodes, edges, prop::collection::vec(any::<bool>(), count), 1..count).prop_map(
            |(nodes, edges, spine, at)| {
                let spine = (1..nodes.len()).map(|node| (node - 1, spine[node], node));
                let edges = spine
                    .chain(edges)
                    .map(|(source, is_failed, target)| {
                        (source, is_failed && source > 0 && nodes[source].0, target)
                    })
                    .collect();
                (Shape { nodes, edges }, at)
            },
        )
    })
}

fn config() -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(4);
    ProptestConfig { cases: 128, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn it_offers_what_every_path_provides_and_the_check_allows((shape, at) in shapes()) {
        let (flow, manifests) = (Flow::parse(&shape.text(at, &[])).unwrap(), manifests());
        let analysis = flow.analyze(&manifests);
        let offers = analysis.fields("user").unwrap();
        let offered: Vec<_> = offers.iter().map(|offer| offer.name.to_owned()).collect();
        let refused = |fields: &[String]| {
            let found = findings(&shape.text(at, fields));
            found.iter().filter(|finding| finding.node.as_deref() == Some("user")).count()
        };
        prop_assert_eq!(refused(&offered), 0);

        let mut withheld = Vec::new();
        for group in 0..GROUPS {
            let field = format!("r{group}_on");
            prop_assert_eq!(
                offered.contains(&field), !shape.has_path_without(group, at), "{}", field
            );
            withheld.extend((!offered.contains(&field)).then_some(field));
        }
        prop_assert_eq!(refused(&withheld), withheld.len());
    }
}
