//! How often the neighbour rules give the states that builders' own files hold.

use std::path::PathBuf;

use super::*;
use crate::block::neighbours::{AROUND, Site};
use crate::block::{Kind, positions};
use crate::files;

/// Each kind, and the share of its blocks below which a rule must have broken.
const FLOORS: [(Kind, f64); 5] =
    [(Kind::Stairs, 0.9), (Kind::Wall, 0.5), (Kind::Fence, 0.5), (Kind::Pane, 0.5), (Kind::Gate, 0.5)];

fn structures(folder: &Path) -> Vec<PathBuf> {
    let under = |path: PathBuf| if path.is_dir() { structures(&path) } else { vec![path] };
    files::entries(folder)
        .unwrap()
        .into_iter()
        .flat_map(under)
        .filter(|path| files::has_extension(path, "nbt"))
        .collect()
}

/// Run with `--nocapture` for the figures.
#[test]
#[ignore = "needs LANCET_SHARED"]
fn neighbour_rules_agree_with_the_shared_builds() {
    let builds = structures(&Path::new(&std::env::var("LANCET_SHARED").unwrap()).join("builds"));
    // For each kind: over all its blocks, and over those whose neighbours are all in the file.
    let mut scores = [[(0_u32, 0_u32); 2]; FLOORS.len()];
    for path in &builds {
        let schematic = read(path, None).unwrap();
        let build = schematic.build().unwrap();
        let rows = build.map(|state| FLOORS.iter().position(|&(kind, _)| kind == Kind::of(state)));
        for (pos, row) in positions(build.size()).filter_map(|pos| Some((pos, rows[pos]?))) {
            let places = AROUND.into_iter().filter_map(|step| Some((step, rows.beside(pos, step)?)));
            let given = places.filter(|&(_, place)| build.cells()[place] != Canvas::GAP);
            let site = Site { here: &build[pos], around: given.map(|(step, place)| (step, &build[place])).collect() };
            let (agrees, is_inside) = (site.settled() == *site.here, site.around.len() == AROUND.len());
            if !agrees && is_inside && std::env::var("WHY").is_ok() {
                let s = site.settled();
                let d = Vec::from_iter(
                    s.properties()
                        .filter(|(k, v)| !site.here.is(k, v))
                        .map(|(k, v)| format!("{k}={v}/{:?}", site.here.get(k))),
                );
                println!(
                    "WHY\t{}\t{:?}\t{}\t{}\t{}",
                    path.display(),
                    FLOORS[row].0,
                    site.here,
                    d.join(" "),
                    Vec::from_iter(site.around.iter().map(|a| a.1.to_string())).join("\t")
                );
            }
            for (right, all) in &mut scores[row][..=usize::from(is_inside)] {
                (*right, *all) = (*right + u32::from(agrees), *all + 1);
            }
        }
    }
    for ((kind, floor), scores) in FLOORS.into_iter().zip(scores) {
        let [all, inside] = scores.map(|(right, all)| f64::from(right) / f64::from(all));
        println!(
            "{kind:?} in {} builds: {all:.3} of {}, and {inside:.3} of {} inside",
            builds.len(),
            scores[0].1,
            scores[1].1
        );
        assert!(inside >= floor);
    }
}
