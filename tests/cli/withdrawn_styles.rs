//! A learned style's parts in a dataset, and its builder's withdrawal.

use serde_json::json;

use crate::sandbox::{Sandbox, items, text, words};

const HOUSE: &str = "build house --out new.schem --force";

fn with_style(flags: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.typed("build hall --length 37 --width 11 --height 14 --style perpendicular --out hall.schem");
    sandbox.typed(format!("styles learn hall.schem --name college --builder Ada {flags}").trim());
    sandbox
}

#[test]
fn a_withdrawn_builders_style_is_out_of_use_until_it_is_restored() {
    let sandbox = with_style("");
    sandbox.typed(&format!("{HOUSE} --style college"));
    assert_eq!(sandbox.typed("inspect new.schem")["author"], "Lancet, Ada");
    sandbox.write("models/styles/variant.toml", "format = 1\nextends = \"college\"\n");
    sandbox.write("mixed.toml", "[[volume]]\nsize = [15, 9]\neaves = 8\nstyle = \"college\"\n");

    assert_eq!(sandbox.typed("withdraw ada")["styles"], json!(["college", "variant"]));
    let listed = sandbox.typed("styles");
    let withdrawn = items(&listed["styles"]).iter().filter(|style| style["withdrawn"] == true);
    assert_eq!(Vec::from_iter(withdrawn.map(|style| text(&style["name"]))), ["college", "variant"]);
    let before = sandbox.tree(".");
    for line in [
        "build house --style college --out a.schem",
        "build house --style variant --out a.schem",
        "build mixed.toml --out a.schem",
        "build house --like new.schem --out a.schem",
        "stitch --windows 2 --width 5 --height 14 --sections 1 --style college --out a.schem",
        "styles learn new.schem --name again --builder Bob",
        "styles learn hall.schem --name again --builder ADA",
    ] {
        sandbox.refuses(&words(line), &["withdrawn", "restore --builder"]);
    }
    assert!(
        !sandbox.path("a.schem").exists()
            && sandbox.tree("models/styles").iter().all(|(path, _)| before.contains_key(path))
    );

    sandbox.typed("restore --builder Ada");
    sandbox.typed(&format!("{HOUSE} --style college"));
    sandbox.refuses(&words("withdraw Eve"), &["Eve", "Ada"]);
}

#[test]
fn its_parts_go_into_a_dataset_once_each_with_their_credit() {
    let sandbox = with_style("--dataset parts --licence CC0");
    let listed = sandbox.typed("list --dataset parts");
    let parts = items(&listed["windows"]);
    for kind in ["bay", "buttress", "parapet"] {
        assert!(parts.iter().any(|part| part["labels"]["kind"] == kind), "{kind} in {listed}");
    }
    assert!(parts.iter().all(|part| part["provenance"]["builder"] == "Ada" && part["provenance"]["licence"] == "CC0"));
    assert!(parts.iter().all(|part| part["reviewed"] == false && part["labels"]["style"] == "college"));
    let buttress = parts.iter().find(|part| part["labels"]["kind"] == "buttress").unwrap();
    sandbox.typed(&format!(
        "stitch --windows 2 --width 5 --height 19 --sections 1 --buttress {} --out wall.schem",
        text(&buttress["id"])
    ));

    let again = sandbox.typed("styles learn hall.schem --name college --builder Ada --dataset parts --force");
    assert_eq!(again["parts"], json!([]));
    assert_eq!(items(&sandbox.typed("withdraw Ada")["trashed"]).len(), parts.len());
}
