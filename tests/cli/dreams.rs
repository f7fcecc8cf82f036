use std::io::Write;
use std::process::Command;

use serde_json::json;

use crate::constraints::blocks;
use crate::sandbox::{FIXTURES, LANCET, Sandbox, TINY_GUIDE, WHEEL, eventually, items, printed, text};

#[test]
fn a_dream_is_made_of_the_blocks_asked_for() {
    let sandbox = Sandbox::new();
    let options = ["--size", "6", "--steps", "10", "--blocks", "Glass, minecraft:glass", "--guide", TINY_GUIDE];
    let run = sandbox.json(&[&["dream", "--out", "out/d.schem"], &options[..], &["--", "-a \"house\"/.."]].concat());
    assert!(text(&run["run"]).ends_with("-a-house"));
    let build = sandbox.json(&["inspect", "out/d.schem"]);
    assert_eq!(build["size"], json!([6, 6, 6]));
    assert_eq!(build["tokens"]["GLASS"], build["non_air"]);
}

#[test]
fn a_bad_request_is_refused_before_any_download() {
    let sandbox = Sandbox::new();
    let refuses =
        |more: &[&str], words| sandbox.refuses(&[&["dream", "a house", "--out", "d.schem"], more].concat(), words);
    refuses(&["--size", "101"], &["size is 101", "4 to 100"]);
    refuses(&["--blocks", "stone,rde_wool"], &["rde_wool", "spelling"]);
    refuses(&["--blocks", "oak_stairs"], &["not a full cube"]);
    refuses(&["--textures", "."], &["resource pack"]);
    sandbox.refuses(&["dream", " ", "--out", "d.schem"], &["prompt is empty"]);
    sandbox.refuses(&["dream", "a house", "--out", "d.png"], &["d.png", ".schem"]);
    assert_eq!(sandbox.json(&["runs"])["runs"], json!([]));

    refuses(&[], &["cannot download", "--guide"]);
    let run = &sandbox.json(&["runs"])["runs"][0];
    assert!(run["state"] == "failed" && text(&run["notes"][0]).contains("cannot download"));
}

#[test]
fn each_preset_reports_both_scores_and_its_materials() {
    let sandbox = Sandbox::new();
    for more in [
        "--palette Medieval --turntable t.gif",
        "--preset paper --air annealed --solids soft",
        "--preset quick",
        "--preset baseline",
        "--preset fog",
    ] {
        let line = format!("dream keep --out d.litematic --force --size 8 --steps 3 {more}");
        let run = sandbox.json(&[Vec::from_iter(line.split(' ')), vec!["--guide", TINY_GUIDE]].concat());
        let (report, all) = (&run["dream"], &sandbox.json(&["inspect", "d.litematic"])["non_air"]);
        assert!(
            report["scores"]["soft"].is_f64() && report["scores"]["soft"] != report["scores"]["discrete"],
            "{report}"
        );
        assert_eq!(all, items(&report["materials"]).iter().filter_map(|supply| supply["count"].as_u64()).sum::<u64>());
        let list = sandbox.read(format!("{}/materials.csv", text(&run["runs"][0]["folder"])));
        assert_eq!(list.split(|&byte| byte == b'\n').count(), items(&report["materials"]).len() + 2);
    }
    let mut gif = gif::Decoder::new(std::fs::File::open(sandbox.path("t.gif")).unwrap()).unwrap();
    assert_eq!(std::iter::from_fn(|| gif.read_next_frame().unwrap().map(drop)).count(), 36);
}

#[test]
fn a_running_dream_is_exported_and_goes_on() {
    let sandbox = Sandbox::new();
    let dream = ["dream", "a keep", "--out", "d.schem", "--size", "8", "--steps", "1000000", "--guide", TINY_GUIDE];
    let mut child = sandbox.command(&dream).spawn().unwrap();
    let id = eventually(|| match &sandbox.json(&["runs"])["runs"][0] {
        run if run["step"].as_u64() > Some(0) => Ok(text(&run["id"]).to_owned()),
        run => Err(run.to_string()),
    });
    let [first, second] = ["a.nbt", "b.schem"].map(|file| sandbox.json(&["runs", "export", &id, "--out", file]));
    sandbox.refuses(&["runs", "export", &id, "--out", "a.nbt"], &["--force"]);
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(first["step"].as_u64() < second["step"].as_u64());
    assert_eq!(sandbox.json(&["inspect", "a.nbt"])["non_air"], first["dream"]["blocks"]);
}

#[test]
fn stored_runs_give_the_builds_that_they_gave() {
    for stored in ["fog-run", "carve-run", "paper-run"] {
        let sandbox = Sandbox::new();
        sandbox.copy_fixture(stored, "models/runs/old");
        sandbox.copy_fixture("tiny-siglip", "guide");
        sandbox.typed("runs resume old");
        assert_eq!(blocks(&sandbox, "old.schem"), blocks(&sandbox, &format!("{FIXTURES}/{stored}/result.schem")));
    }
}

#[test]
fn a_dream_does_not_depend_on_the_number_of_threads() {
    let sandbox = Sandbox::new();
    sandbox.copy_fixture("tiny-siglip", "guide");
    let scores = |threads: usize| {
        let line = format!(
            "dream house --out d.schem --force --size 8 --steps 20 --guide guide --device cpu --threads {threads}"
        );
        sandbox.typed(&line)["dream"]["scores"].take()
    };
    assert_eq!(scores(1), scores(3));
}

#[test]
fn a_list_is_dreamed_alike_in_shards_and_then_measured() {
    let sandbox = Sandbox::new();
    sandbox.write("p.txt", "\u{feff}a red house\r\n\r\n# a note\r\n a  red house \r\na red house!\r\na castle");
    let dream = |more: &[&str]| {
        sandbox.json(
            &[&["dream", "--prompts", "p.txt", "--size", "6", "--steps", "4", "--guide", TINY_GUIDE], more].concat(),
        )
    };
    let second = dream(&["--out", "b", "--shard", "1/2"])["files"].take();
    assert!(items(&second).len() == 1 && text(&second[0]).starts_with("b/a-red-house_"), "{second}");
    sandbox.refuses(&["eval", "--prompts", "p.txt"], &["no finished dream of \"a red house\""]);
    assert_eq!(dream(&["--out", "b"])["skipped"], second);
    for file in items(&dream(&["--out", "a"])["files"]) {
        assert_eq!(blocks(&sandbox, text(file)), blocks(&sandbox, &text(file).replace("a/", "b/")));
    }
    let figures = sandbox.json(&["eval", "--prompts", "p.txt", "--builds", "b", "--scorer", TINY_GUIDE]);
    let hits: f64 = items(&figures["prompts"]).iter().filter_map(|tally| tally["hits"].as_f64()).sum();
    assert!(
        (figures["r_precision"].as_f64().unwrap() - hits / 15.0).abs() < 1e-6 && figures["scorer_is_guide"] == true
    );
}

#[test]
fn a_list_goes_on_with_the_dream_that_was_stopped() {
    let sandbox = Sandbox::new();
    sandbox.write("p.txt", "a keep");
    let dream =
        ["dream", "--prompts", "p.txt", "--out", "b", "--size", "6", "--steps", "1000000", "--guide", TINY_GUIDE];
    let mut reached = 0;
    for _ in 0..2 {
        let mut child = sandbox.command(&dream).spawn().unwrap();
        let id = eventually(|| match &sandbox.json(&["runs"])["runs"][0] {
            run if run["state"] == "running" && run["step"].as_u64() > Some(reached) => Ok(text(&run["id"]).to_owned()),
            run => Err(run.to_string()),
        });
        reached = sandbox.json(&["runs", "stop", &id])["runs"][0]["step"].as_u64().unwrap();
        child.wait().unwrap();
    }
    assert_eq!(items(&sandbox.json(&["runs"])["runs"]).len(), 1);
}

#[test]
fn the_installed_game_lends_its_textures() {
    let sandbox = Sandbox::new();
    sandbox.refuses(&["render", WHEEL, "--out", "v", "--textures", "game"], &["no copy of the game"]);
    for (version, colour) in [("1.21.4", [255, 0, 0]), ("1.20.1", [0, 0, 255])] {
        let (mut png, mut jar) =
            (std::io::Cursor::new(Vec::new()), zip::ZipWriter::new(std::io::Cursor::new(Vec::new())));
        image::RgbImage::from_pixel(16, 16, image::Rgb(colour)).write_to(&mut png, image::ImageFormat::Png).unwrap();
        jar.start_file("assets/minecraft/textures/block/stone.png", zip::write::SimpleFileOptions::default()).unwrap();
        jar.write_all(png.get_ref()).unwrap();
        sandbox.write(&format!(".minecraft/versions/{version}/{version}.jar"), jar.finish().unwrap().into_inner());
    }
    sandbox.write(".minecraft/versions/1.21.5/1.21.5.jar", "");
    let is_red = |more: &[&str]| {
        let files = sandbox
            .json(&[&["render", WHEEL, "--out", "v", "--force", "--only", "stone", "--views", "1"], more].concat());
        image::open(sandbox.path(text(&files["files"][0])))
            .unwrap()
            .into_rgb8()
            .pixels()
            .any(|pixel| pixel[0] > 99 && pixel[2] == 0)
    };
    assert!(is_red(&[]) && !is_red(&["--textures", "generated"]));
}

#[test]
fn bench_times_the_guide_and_the_rest_of_the_step_that_it_is_asked_for() {
    let arguments = ["bench", "--size", "8", "--views", "2", "--device", "cpu", "--guide", TINY_GUIDE];
    let timings = Sandbox::new().json(&arguments);
    assert_eq!([&timings["size"], &timings["views"], &timings["device"]], [&json!(8), &json!(2), &json!("cpu")]);
    let [guide, render, step] = ["guide_s", "render_s", "step_s"].map(|key| timings[key].as_f64().unwrap());
    assert!(0.0 < guide && guide < step && render > 0.0, "{timings}");
    assert_eq!(Sandbox::new().json(&["bench", "--size", "4", "--random-weights", "--repeats", "0"])["size"], 4);
}

#[test]
#[cfg(all(feature = "torch", target_os = "linux"))]
fn running_out_of_memory_names_what_to_lower() {
    let line = "ulimit -v 8000000; exec \"$0\" bench --device torch --tensors --exact --random-weights --size 100 --views 64 --threads 1 --json";
    let sandbox = Sandbox::new();
    let output = Command::new("sh").args(["-c", line, LANCET]).current_dir(sandbox.path("")).output().unwrap();
    assert!(text(&printed(&output, 1)["error"]).contains("lower --views or --size"));
    assert!(!String::from_utf8_lossy(&output.stderr).contains("panicked"));
}

#[test]
fn agreement_is_tested_on_every_device_but_the_reference() {
    let sandbox = Sandbox::new();
    let devices = sandbox.json(&["doctor"])["devices"].take();
    assert_eq!(items(&devices).contains(&json!("torch")), cfg!(feature = "torch"));
    sandbox.refuses(&["doctor", "--agreement", "--device", "cpu"], &["--features torch"]);
    for device in items(&devices).iter().filter(|&device| device != "cpu") {
        let report = sandbox.json(&["doctor", "--agreement", "--device", text(device)]);
        assert_eq!(report["errors"].as_object().unwrap().len(), 6);
    }
}

#[test]
#[ignore = "downloads 813 MB"]
fn a_red_house_is_red() {
    house_comes_out("red");
}

#[test]
#[ignore = "downloads 813 MB"]
fn a_blue_house_is_blue() {
    house_comes_out("blue");
}

/// Dreams with the real guide, from the user's own cache.
fn house_comes_out(colour: &str) {
    let sandbox = Sandbox::new();
    let options = "--size 16 --steps 60 --blocks red_wool,blue_wool,stone --threads 1 --json --out d.schem";
    let mut dream = Command::new(LANCET);
    dream.args(["dream", &format!("a {colour} house")]).args(options.split(' ')).current_dir(sandbox.path(""));
    printed(&dream.output().unwrap(), 0);

    let cells: Vec<_> = (0..16 * 16 * 16).map(|n| format!("--at={},{},{}", n % 16, n / 16 % 16, n / 256)).collect();
    let build = sandbox.json(&[vec!["inspect", "d.schem"], cells.iter().map(String::as_str).collect()].concat());
    let right = items(&build["at"]).iter().filter(|&block| *block == format!("minecraft:{colour}_wool")).count();
    let all = build["non_air"].as_u64().unwrap() as usize;
    assert!(all > 100 && 3 * right > 2 * all, "{right} of {all} blocks are {colour}");
}
