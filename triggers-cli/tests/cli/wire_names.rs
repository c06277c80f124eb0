//! The command's rules for a wire name, against the derives' copy and against Go.

#[path = "../../src/wire_names.rs"]
mod command;
#[path = "../../../triggers-derive/src/wire_names.rs"]
mod derives;

use serde_json::{Map, Value, json};
use testkit::stdout;
use unicode_general_category::{GeneralCategory, get_general_category};

use crate::Project;

/// All of ASCII, and both ends of each run of characters that share a category.
fn characters() -> Vec<char> {
    let mut characters = Vec::from_iter('\0'..='\x7f');
    for (last, next) in ('\x7f'..char::MAX).zip('\u{80}'..=char::MAX) {
        if get_general_category(last) != get_general_category(next) {
            characters.extend([last, next]);
        }
    }
    characters.dedup();
    characters
}

#[test]
fn the_command_and_the_derives_judge_a_name_alike() {
    let names = characters().into_iter().flat_map(|it| [it.to_string(), format!("a{it}")]);
    for name in names.chain([String::new()]) {
        assert_eq!(command::is_snake_case(&name), derives::is_snake_case(&name), "{name:?}");
        assert_eq!(command::fits_a_go_tag(&name), derives::fits_a_go_tag(&name), "{name:?}");
    }
}

/// Tags a field with each name, and prints the object that `encoding/json` then writes.
const PRINT_KEYS: &str = r#"package main
import ("encoding/json"; "fmt"; "os"; "reflect")
func main() {
    var names []string
    text, _ := os.ReadFile("names.json")
    json.Unmarshal(text, &names)
    var fields []reflect.StructField
    for number, name := range names {
        fields = append(fields, reflect.StructField{
            Name: fmt.Sprint("Ignored", number),
            Type: reflect.TypeFor[int](),
            Tag:  reflect.StructTag(fmt.Sprintf("json:%q", name)),
        })
    }
    json.NewEncoder(os.Stdout).Encode(reflect.Zero(reflect.StructOf(fields)).Interface())
}"#;

#[test]
fn a_name_fits_a_tag_only_if_go_uses_it() {
    let (project, characters) = (Project::new(), characters());
    let names = Vec::from_iter(characters.iter().map(|character| format!("a{character}")));
    project.write("main.go", PRINT_KEYS).write("names.json", json!(names));
    let written: Map<String, Value> =
        serde_json::from_str(&stdout(project.go(".").args(["run", "main.go"]))).unwrap();
    for (character, name) in characters.into_iter().zip(&names) {
        // A later Go may know such a character as a letter, but Go 1.26 does not.
        let is_new = get_general_category(character) == GeneralCategory::Unassigned;
        assert_eq!(command::fits_a_go_tag(name), written.contains_key(name) && !is_new, "{name:?}");
    }
}
