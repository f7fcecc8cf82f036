//! 3-D models as shells.

use serde_json::{Value, json};

use crate::sandbox::{FIXTURES, Sandbox, items, printed, text, words};

fn with_house() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("house.obj", sandbox.read(format!("{FIXTURES}/house.obj")));
    sandbox
}

fn block_names(sandbox: &Sandbox, file: &str) -> Vec<String> {
    let blocks = sandbox.json(&["inspect", file])["blocks"].take();
    blocks.as_object().unwrap().keys().map(|name| name.replace("minecraft:", "")).collect()
}

#[test]
fn a_model_becomes_a_shell_with_its_credit() {
    let sandbox = with_house();
    let made = sandbox.typed("voxelise house.obj --height 14 --out a.litematic --picture a.png");
    assert_eq!(
        [&made["size"], &made["model"]["up"], &made["model"]["scale"]],
        [&json!([16, 14, 12]), &json!("y"), &json!(2.0)]
    );
    let found = sandbox.typed("inspect a.litematic");
    assert_eq!([&found["size"], &found["non_air"]], [&made["size"], &made["non_air"]]);
    assert_eq!(found["author"], "Lancet, © Ada, CC BY 4.0");
    assert_eq!(found["description"], "Made from house.obj: © Ada, CC BY 4.0, https://example.org/house");
    assert!(sandbox.read("a.png").starts_with(b"\x89PNG"));
    let said = sandbox.output(&words("voxelise house.obj --scale 1 --out b.nbt")).stdout;
    assert!(String::from_utf8(said).unwrap().contains("Guessed that y is up"));
}

#[test]
fn the_blocks_and_their_forms_can_be_chosen() {
    let sandbox = with_house();
    sandbox.typed("voxelise house.obj --scale 2 --out a.schem --blocks Sandstone");
    assert_eq!(block_names(&sandbox, "a.schem"), ["sandstone", "sandstone_stairs"]);
    sandbox.typed("voxelise house.obj --scale 2 --out b.schem --cubes");
    assert_eq!(block_names(&sandbox, "b.schem"), ["stone_bricks"]);
    let too_new = "voxelise house.obj --scale 2 --out c.schem --blocks tuff --game-version 1.16.5";
    sandbox.refuses(&words(too_new), &["tuff"]);
    for wrong in ["--blocks oak_stairs", "--blocks nonesuch", "--colours 0", "--scale 0", "--scale 1 --height 9"] {
        let output = sandbox.output(&words(&format!("voxelise house.obj --out c.schem {wrong}")));
        assert_eq!(output.status.code(), Some(2), "{wrong}");
    }
}

#[test]
fn objects_are_listed_and_chosen() {
    let sandbox = with_house();
    let ids = |said: Value| Vec::from_iter(items(&said["objects"]).iter().map(|own| text(&own["id"]).to_owned()));
    assert_eq!(ids(sandbox.typed("inspect house.obj")), ["walls", "roof"]);
    let line = "voxelise house.obj --scale 2 --up y --out a.schem --select";
    sandbox.refuses(&words(&format!("{line} porch")), &["porch", "walls", "roof"]);
    assert_eq!(ids(printed(&sandbox.output(&words(&format!("--json {line} porch"))), 1)), ["walls", "roof"]);
    assert_eq!(sandbox.typed(&format!("{line} roof"))["size"], json!([16, 6, 12]));
}

#[test]
fn a_refusal_names_the_remedy_and_writes_nothing() {
    let sandbox = with_house();
    sandbox.write("town.gml", "<CityModel/>");
    sandbox.write("taken.schem", "mine");
    let before = sandbox.tree(".");
    for (line, remedy) in [
        ("house.obj --out a.schem", "--height"),
        ("house.obj --out a.schem --height 0", "larger"),
        ("house.obj --out a.schem --scale 1e300", "smaller"),
        ("house.obj --out a.schem --height 4000", "smaller"),
        ("town.gml --out a.schem", "citygml-tools"),
        ("gone.obj --out taken.schem", "--force"),
    ] {
        sandbox.refuses(&words(&format!("voxelise {line}")), &[remedy]);
    }
    sandbox.refuses(&words("convert house.obj a.schem"), &["lancet voxelise"]);
    assert_eq!(sandbox.tree("."), before);
}
