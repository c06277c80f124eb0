use triggers_core::CustomScalar;

struct Tags(Vec<String>);

impl CustomScalar for Tags {
    type Wire = Vec<String>; //~ E0277
    fn from_wire(wire: Vec<String>) -> Option<Self> {
        Some(Self(wire))
    }
    fn to_wire(&self) -> Option<Vec<String>> {
        Some(self.0.clone())
    }
}

fn main() {}
