//! What the picker shows of the file or the folder under its cursor.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use lancet_app::commands::inspect::InspectRequest;
use lancet_app::commands::inspect_model::ModelInspection;
use lancet_app::commands::source::BuildSource;
use lancet_blocks::{Build, schematic};
use lancet_mesh::ModelFormat;
use lancet_parts::dataset::has_schematic_name;
use lancet_support::files;
use lancet_support::text::count;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::Text;

use crate::tui::chrome;
use crate::tui::deferred::Deferred;
use crate::tui::paint::{Bitmap, FAULT, Picture, QUIET};
use crate::tui::screens::sketch;
use crate::tui::view::View;

/// A larger build is described and not drawn, as only passing over it would take seconds.
const MOST_CELLS: u128 = 1 << 25;
/// The same for a 3-D model, in bytes.
const LARGEST_MODEL: u64 = 30_000_000;
/// A build that is no larger is drawn flat.
const LARGEST_FLAT: [usize; 3] = [40, 40, 4];

enum Thumbnail {
    Flat(Build),
    Solid(Arc<Bitmap>),
}

type Description = (Vec<(&'static str, String)>, Option<Thumbnail>);

#[derive(Default)]
pub struct Preview(Deferred<(PathBuf, [u32; 2]), Result<Description>>);

impl Preview {
    pub fn draw(&mut self, view: &mut View, area: Rect, path: PathBuf) {
        let [above, below] = Layout::vertical([Constraint::Fill(1), Constraint::Length(4)]).areas(area);
        let pixels = view.painter.pixels(above);
        match self.0.get(view.workers, (path.clone(), pixels), || move || describe(&path, pixels)) {
            None => view.remark(area, "Reading…", QUIET),
            Some(Err(fault)) => view.remark(area, &fault.to_string(), FAULT),
            Some(Ok((facts, thumbnail))) => {
                match thumbnail {
                    Some(Thumbnail::Flat(build)) => drop(view.picture(above, build)),
                    Some(Thumbnail::Solid(art)) => {
                        view.painter.paint(view.frame.buffer_mut(), &Picture::Bitmap(art.clone()), above, above)
                    }
                    None => {}
                }
                let place = if thumbnail.is_some() { below } else { area };
                view.show(Text::from(chrome::facts(facts.clone(), area.width)), place);
            }
        }
    }
}

fn describe(path: &Path, pixels: [u32; 2]) -> Result<Description> {
    if schematic::is_world(path) {
        return Ok((vec![("world", "choose it, and give a box as F3 shows it".into())], None));
    }
    if path.is_dir() {
        let entries = files::entries(path)?;
        let schematics = count(entries.iter().filter(|path| has_schematic_name(path)).count(), "schematic");
        let folders = count(entries.iter().filter(|path| path.is_dir()).count(), "folder");
        return Ok((vec![("holds", format!("{schematics}, {folders}"))], None));
    }
    if path.is_file() && ModelFormat::is_model(path) {
        return describe_model(path, pixels);
    }
    if !path.is_file() || !has_schematic_name(path) {
        return Ok((Vec::new(), None));
    }
    let inspected = InspectRequest::of(BuildSource { file: path.into(), area: None }).run()?;
    let mut facts = inspected.facts();
    let mut schematic = inspected.structure;
    facts.sort_by_key(|&(name, _)| name != "size");
    if !schematic.trim() || schematic.selection().cells() > MOST_CELLS {
        return Ok((facts, None));
    }
    let build = schematic.build()?;
    let is_flat = build.size().iter().zip(LARGEST_FLAT).all(|(&side, most)| side <= most);
    Ok((facts, Some(if is_flat { Thumbnail::Flat(build) } else { Thumbnail::Solid(sketch(&build, pixels)) })))
}

fn describe_model(path: &Path, pixels: [u32; 2]) -> Result<Description> {
    let bytes = path.metadata()?.len();
    if bytes > LARGEST_MODEL {
        return Ok((vec![("model", format!("{} MB, which is too much to show here", bytes / 1_000_000))], None));
    }
    let inspection = ModelInspection::read(path, &|_| {})?;
    Ok((inspection.facts(), inspection.into_thumbnail().map(|build| Thumbnail::Solid(sketch(&build, pixels)))))
}
