//! How often the neighbour rules give the states that builders' own files hold.

use std::path::PathBuf;

use lancet_support::files;

use super::*;
use crate::block::neighbours::{AROUND, Neighbourhood};
use crate::block::{Kind, positions};
use crate::structure::canvas::BlockCanvas;

const KINDS: [Kind; 5] = [Kind::Stairs, Kind::Wall, Kind::Fence, Kind::Pane, Kind::Gate];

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
    let mut scores = [[(0_u32, 0_u32); 2]; KINDS.len()];
    for path in &builds {
        let loaded = read(path, None).unwrap();
        let build = loaded.build().unwrap();
        let rows = build.map(|state| KINDS.iter().position(|&kind| kind == Kind::of(state)));
        for (pos, row) in positions(build.size()).filter_map(|pos| Some((pos, rows[pos]?))) {
            let places = AROUND.into_iter().filter_map(|step| Some((step, rows.beside(pos, step)?)));
            let given = places.filter(|&(_, place)| build.cells()[place] != BlockCanvas::GAP);
            let site =
                Neighbourhood { here: &build[pos], around: given.map(|(step, place)| (step, &build[place])).collect() };
            let (agrees, is_inside) = (site.settled() == *site.here, site.around.len() == AROUND.len());
            for (right, all) in &mut scores[row][..=usize::from(is_inside)] {
                (*right, *all) = (*right + u32::from(agrees), *all + 1);
            }
        }
    }
    for (kind, scores) in KINDS.into_iter().zip(scores) {
        let [(right, all), (right_inside, all_inside)] = scores;
        println!("{kind:?} in {} builds: {right} of {all}; inside, {right_inside} of {all_inside}", builds.len());
        let inside = f64::from(right_inside) / f64::from(all_inside);
        assert!(inside > 0.99);
    }
}
