//! `plan` and `build` from 3-D models.

use serde_json::json;

use crate::sandbox::{FIXTURES, Sandbox, items, text, words};

/// Two ranges side by side, each 22 m by 11, with 11 m between them.
const MAP: &str = r#"<osm version="0.6">
<node id="1" lat="0" lon="0"/><node id="2" lat="0" lon="0.0002"/>
<node id="3" lat="0.0001" lon="0.0002"/><node id="4" lat="0.0001" lon="0"/>
<node id="5" lat="0.0002" lon="0"/><node id="6" lat="0.0002" lon="0.0002"/>
<node id="7" lat="0.0003" lon="0.0002"/><node id="8" lat="0.0003" lon="0"/>
<way id="1"><nd ref="1"/><nd ref="2"/><nd ref="3"/><nd ref="4"/><nd ref="1"/>
  <tag k="building" v="college"/><tag k="name" v="Old Library"/><tag k="height" v="12"/></way>
<way id="2"><nd ref="5"/><nd ref="6"/><nd ref="7"/><nd ref="8"/><nd ref="5"/>
  <tag k="building" v="chapel"/><tag k="name" v="Chapel"/></way>
</osm>"#;

fn with_models() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("house.obj", sandbox.read(format!("{FIXTURES}/house.obj")));
    sandbox.write("college.osm", MAP);
    sandbox
}

#[test]
fn a_mesh_gives_a_plan_that_builds_the_same_building_with_its_credit() {
    let sandbox = with_models();
    let planned = sandbox.typed("plan house.obj --scale 2 --out house.toml --picture over.png");
    assert_eq!([&planned["volumes"], &planned["size"][0], &planned["size"][2]], [1, 16, 12]);
    assert_eq!(planned["transform"], json!([[2.0, 0.0, 0.0, 0.0], [0.0, 2.0, 0.0, 0.0], [0.0, 0.0, 2.0, 0.0]]));
    assert!(planned["overlap"].as_f64() > Some(0.9) && sandbox.read("over.png").starts_with(b"\x89PNG"), "{planned}");

    assert_eq!(sandbox.typed("build house.obj --height 14 --out direct.schem")["model"]["up"], "y");
    sandbox.typed("build house.toml --out planned.schem");
    let [direct, planned] = ["direct", "planned"].map(|name| sandbox.typed(&format!("inspect {name}.schem")));
    assert_eq!(direct["blocks"], planned["blocks"]);
    assert_eq!([&direct["author"], &planned["author"]], ["Lancet, © Ada, CC BY 4.0"; 2]);
}

#[test]
fn a_map_lists_its_buildings_and_those_that_are_chosen_keep_their_places() {
    let sandbox = with_models();
    sandbox.refuses(&words("build college.osm --out a.schem"), &["--select", "Old Library", "way/2"]);
    let library = sandbox.typed("plan college.osm --select library --out a.schem");
    assert_eq!([&library["size"], &library["warnings"]], [&json!([22, 12, 11]), &json!([])]);
    let both = sandbox.typed("plan college.osm --select 1,chapel --out b.schem");
    assert_eq!([&both["volumes"], &both["size"][2]], [2, 33]);
    assert!(text(&items(&both["warnings"])[0]).contains("no height for 1 building"), "{both}");
    assert!(text(&sandbox.typed("inspect b.schem")["author"]).contains("OpenStreetMap contributors"));
}

#[test]
fn a_refusal_names_the_remedy_and_writes_nothing() {
    let sandbox = with_models();
    let before = sandbox.tree(".");
    for (line, said) in [
        ("house.obj", &["house.obj", "--height"][..]),
        ("house.obj --scale 900", &["house.obj", "smaller"]),
        ("house.obj --scale 0.01", &["house.obj", "--scale"]),
        ("house.obj --scale 2 --length 30", &["--length", "a 3-D model"]),
        ("chapel --scale 2", &["--scale", "a template"]),
        ("college.osm --select hall", &["hall", "Chapel"]),
    ] {
        sandbox.refuses(&words(&format!("build {line} --out a.schem")), said);
    }
    assert_eq!(sandbox.tree("."), before);
}
