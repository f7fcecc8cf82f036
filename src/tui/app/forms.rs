//! Opening the form or the file picker for each request.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, Result};
use lancet_app::commands::build::SourceRequest;
use lancet_blocks::{Build, schematic};
use lancet_mesh::ModelFormat;
use lancet_parts::dataset::has_schematic_name;
use lancet_parts::stitch::WindowPart;
use lancet_render::sheet;
use lancet_support::files;

use super::{App, Dialog};
use crate::tui::dialogs::{FilePicker, Form};
use crate::tui::keys::{FormKind, Screen};
use crate::tui::requests::{
    FormDialog, build, curation, dream, models, refit, render, resize, saving, schematics, stitch, styles, voxelise,
};
use crate::tui::screens::{Mode, ShownSample};
use crate::tui::work::Task;

/// A sheet of more windows would be too large a picture to open.
const MOST_ON_A_SHEET: usize = 1000;

impl App {
    pub(super) fn open_form(&mut self, kind: FormKind) -> Result<()> {
        let context = &self.context;
        let datasets = self.windows.cache.datasets();
        let dataset = self.windows.dataset();
        let builds = |samples: Vec<&ShownSample>| Vec::from_iter(samples.into_iter().map(ShownSample::named_build));
        let form_dialog = match (kind, self.modes.last()) {
            (
                FormKind::Import
                | FormKind::Find
                | FormKind::Open
                | FormKind::Inspect
                | FormKind::Convert
                | FormKind::Render
                | FormKind::Resize
                | FormKind::Refit
                | FormKind::Source,
                _,
            ) => {
                self.browse(Some(kind), format!("{kind:?}: choose a schematic, a folder or a world"));
                return Ok(());
            }
            (FormKind::Voxelise, _) => {
                self.browse(Some(kind), "Choose a mesh, a scan, a city model or a map");
                return Ok(());
            }
            (FormKind::OpenShape, _) => {
                self.browse(Some(kind), "Choose a plan, a blocked-out shape or a 3-D model");
                return Ok(());
            }
            (FormKind::Like, _) => {
                self.browse(Some(kind), "Choose a finished building, to build in its style");
                return Ok(());
            }
            (FormKind::Learn, _) => {
                self.browse(Some(kind), "Choose a finished building to learn from");
                return Ok(());
            }
            (FormKind::SaveStyle, Some(Mode::Learn(screen))) => styles::save(screen.examples(), &datasets),
            (FormKind::SaveBuilding, _) => build::save_building(context, &self.models, self.build.order()),
            (FormKind::SavePlan, _) => build::save_plan(context, self.build.order()),
            (FormKind::Label, _) => {
                let suggestion = self.chosen_windows().first().and_then(|shown| shown.suggestion().cloned());
                curation::label(self.targets("label")?, suggestion)
            }
            (FormKind::Save, Some(Mode::Editor(editor))) => {
                saving::save(editor.build().clone(), editor.original.clone(), &datasets)
            }
            (FormKind::SaveRefit, Some(Mode::Refit(screen))) => refit::save(context, screen),
            (FormKind::Save | FormKind::SaveStyle | FormKind::SaveRefit, _) => return Ok(()),
            (FormKind::Adopt, _) => saving::adopt(&self.chosen_samples()?, &datasets),
            (FormKind::Spreadsheet, _) => curation::spreadsheet(self.entries_shown()),
            (FormKind::Split, _) => curation::split(dataset),
            (FormKind::Withdraw, _) => curation::withdraw(self.windows.chosen().map(|shown| shown.entry())),
            (FormKind::Patches, _) => curation::patches(dataset),
            (FormKind::Folders, _) => curation::folders(context)?,
            (FormKind::Train, _) => {
                models::train(context, &datasets, dataset, self.windows.cache.members(dataset).count())
            }
            (FormKind::Sample, _) => {
                models::sample(context, &self.models, self.with_chosen_model(self.samples.rerolled()))
            }
            (FormKind::Eval, _) => models::eval(&self.models, self.runs.model_choice.clone()),
            (FormKind::Dream, _) => dream::dream(context),
            (FormKind::Search, _) => build::search(context, &self.models),
            (FormKind::Precision, _) => dream::precision(),
            (FormKind::Bench, _) => models::bench(),
            (FormKind::Stitch, _) => stitch::stitch(
                context,
                &self.models,
                dataset,
                self.wall_windows(),
                context.seed.wrapping_add(self.walls_stitched),
            ),
            (FormKind::Export, None) if self.tab == Screen::Samples => {
                models::export_samples(context, builds(self.chosen_samples()?))
            }
            (FormKind::Export, _) => schematics::export(context, self.builds_to_send()?),
            (FormKind::ExportAll, _) => {
                self.chosen_samples()?;
                models::export_samples(context, builds(self.samples.all().iter().collect()))
            }
            (FormKind::Picture, _) => self.picture_form()?,
        };
        // Both exports go to one folder.
        self.push_form(if kind == FormKind::ExportAll { FormKind::Export } else { kind }, form_dialog);
        Ok(())
    }

    fn push_form(&mut self, kind: FormKind, mut form_dialog: FormDialog) {
        self.last_forms.get(&kind).into_iter().for_each(|earlier| form_dialog.form.recall(earlier));
        self.dialogs.push(Dialog::Form(kind, form_dialog));
    }

    pub(super) fn browse(&mut self, kind: Option<FormKind>, title: impl Into<String>) {
        let lists: fn(&Path) -> bool = match kind {
            None | Some(FormKind::OpenShape) => |_| true,
            Some(FormKind::Voxelise) => ModelFormat::is_model,
            Some(FormKind::Open | FormKind::Inspect) => |path| holds_blocks(path) || ModelFormat::is_model(path),
            Some(_) => holds_blocks,
        };
        let workers = self.waker.workers.clone();
        let picker = FilePicker::new(title.into(), &self.context, workers, self.last_file.as_deref(), lists);
        self.dialogs.push(Dialog::Picker(kind, picker.into()));
    }

    /// Goes on with a request that starts with a file.
    pub(super) fn file_chosen(&mut self, kind: FormKind, path: PathBuf) -> Result<()> {
        self.last_file = Some(path.clone());
        let is_model = ModelFormat::is_model(&path);
        // A model that is opened, or dropped on the terminal, must first become blocks.
        let kind =
            if is_model && matches!(kind, FormKind::Open | FormKind::Import) { FormKind::Voxelise } else { kind };
        let form_dialog = match kind {
            FormKind::Source => return self.start(curation::locate(self.target("move")?, Some(path))),
            FormKind::Open if schematic::is_world(&path) => schematics::open_part(&path),
            FormKind::Open => return self.start(schematics::open(path.clone(), None, files::stem(&path))),
            FormKind::OpenShape if is_model => build::measure(&path),
            FormKind::OpenShape => {
                self.build.open(SourceRequest::new(path));
                return Ok(());
            }
            FormKind::Like => {
                self.build.build_like(path);
                return Ok(());
            }
            FormKind::Voxelise => voxelise::voxelise(&self.context, &path),
            FormKind::Inspect if is_model => return self.start(voxelise::inspect(path)),
            FormKind::Learn if schematic::is_world(&path) => styles::analyse_part(&path),
            FormKind::Learn => return self.start(styles::analyse(path, None)),
            FormKind::Inspect => schematics::inspect(&path),
            FormKind::Refit => refit::survey(&path, &self.models),
            FormKind::Convert => schematics::convert(&path),
            FormKind::Resize => resize::resize(&self.context, &path),
            FormKind::Render => render::render(&self.context, &path),
            _ => curation::import(&path, kind == FormKind::Find, &self.windows.cache.datasets()),
        };
        self.push_form(if kind == FormKind::Find { FormKind::Import } else { kind }, form_dialog);
        Ok(())
    }

    pub(super) fn submit(&mut self, kind: FormKind, mut form_dialog: FormDialog, task: Task) -> Result<()> {
        self.last_forms.insert(kind, std::mem::take(&mut form_dialog.form));
        self.awaited_form = matches!(kind, FormKind::OpenShape | FormKind::Voxelise).then_some((kind, form_dialog));
        self.walls_stitched += u64::from(kind == FormKind::Stitch);
        if matches!(kind, FormKind::Train | FormKind::Dream | FormKind::Search) {
            self.tab = Screen::Runs;
            self.runs.is_expecting = true;
        }
        self.start(task)
    }

    /// Opens the form whose work has just failed, as it was filled in, unless the user has gone on to another dialog.
    pub(super) fn reopen_form(&mut self) -> Option<&mut Form> {
        let (kind, mut form_dialog) = self.awaited_form.take().filter(|_| self.dialogs.is_empty())?;
        form_dialog.form = self.last_forms.remove(&kind)?;
        self.dialogs.push(Dialog::Form(kind, form_dialog));
        match self.dialogs.last_mut() {
            Some(Dialog::Form(_, form_dialog)) => Some(&mut form_dialog.form),
            _ => None,
        }
    }

    /// The samples or the selected windows that a wall is to be made of. Without any, it draws its own.
    fn wall_windows(&self) -> Vec<WindowPart> {
        match self.tab {
            Screen::Samples => {
                let samples = self.samples.targets().into_iter().zip(1..);
                samples
                    .map(|(sample, number): (_, usize)| {
                        let part = WindowPart::measured(format!("sample {number}"), sample.build.clone());
                        WindowPart { builder: sample.builder(), ..part }
                    })
                    .collect()
            }
            Screen::Windows => self
                .windows
                .marked()
                .iter()
                .map(|shown| WindowPart::of(&shown.entry().id, &shown.entry().window))
                .collect(),
            _ => Vec::new(),
        }
    }

    fn picture_form(&self) -> Result<FormDialog> {
        let of = |name: &str, builds: Vec<Build>| {
            anyhow::ensure!(
                (1..=MOST_ON_A_SHEET).contains(&builds.len()),
                "A sheet holds from 1 to {MOST_ON_A_SHEET} windows. Filter or select some."
            );
            let builds = Arc::new(builds);
            Ok(schematics::picture(&self.context, name, move || sheet(&Vec::from_iter(builds.iter()))))
        };
        match (self.modes.last(), self.tab) {
            (Some(Mode::Viewer(viewer)), _) => {
                Ok(schematics::picture(&self.context, &viewer.subject.named_build.name, viewer.photograph()))
            }
            (_, Screen::Model) => {
                let explanation = self.model.explanation().context("There is no figure to save yet.")?.clone();
                let figure = self.model.figure;
                Ok(schematics::picture(&self.context, figure.name(), move || explanation.draw(figure)))
            }
            (_, Screen::Samples) => {
                of("samples", self.samples.all().iter().map(|sample| sample.build.clone()).collect())
            }
            _ => {
                let marked = Some(self.windows.marked()).filter(|marked| !marked.is_empty());
                of(
                    "windows",
                    marked
                        .unwrap_or_else(|| self.windows.shown().collect())
                        .iter()
                        .map(|shown| shown.entry().window.build.clone())
                        .collect(),
                )
            }
        }
    }
}

fn holds_blocks(path: &Path) -> bool {
    has_schematic_name(path) || files::has_extension(path, "mca")
}
