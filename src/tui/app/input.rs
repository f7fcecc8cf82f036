//! Where a key, a click or a paste goes: to a fault, a dialog, the filter, or else the table of commands.

use std::time::Instant;

use anyhow::Result;
use crossterm::event::{Event, KeyCode, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

use super::{App, Dialog};
use crate::tui::dialogs::{DialogResult, Page, ReplaceDialog, key_code, typed_path};
use crate::tui::keys::{Action, FormKind, Key, Move, Screen, Way};
use crate::tui::screens::Mode;
use crate::tui::work::Task;

/// How far a build turns for each column that the mouse is dragged.
const DRAG_DEGREES: i32 = 3;

impl App {
    /// Returns whether the screen may have changed.
    pub(super) fn receive_input(&mut self, event: Event) -> bool {
        let quits = self.quit_requests;
        match &event {
            Event::Resize(..) => return true,
            Event::Key(key) if key.is_release() => return false,
            Event::Key(key) if Key::from(*key) == Key::INTERRUPT => self.quit(),
            Event::Mouse(MouseEvent { kind: MouseEventKind::Moved | MouseEventKind::Up(_), .. }) => return false,
            Event::FocusGained | Event::FocusLost => return false,
            // A click is dropped and not held back, as the screen will have changed by then.
            Event::Mouse(_) if self.tasks.holds_keys() => return false,
            _ if self.tasks.holds_keys() => self.held_events.push_back(event),
            _ => self.handle_input(&event),
        }
        // Any other key cancels a quit that is waiting for a task to end.
        if self.quit_requests == quits {
            self.quit_requests = 0;
        }
        true
    }

    pub(super) fn handle_input(&mut self, event: &Event) {
        let warned = self.warned_about;
        self.notice = None;
        self.last_key = Some(Instant::now());
        if let Err(fault) = self.route(event) {
            self.show_fault(fault);
        }
        self.warned_about.take_if(|&mut now| Some(now) == warned);
    }

    fn route(&mut self, event: &Event) -> Result<()> {
        let action = match event {
            Event::Key(key) => self.keys.action(self.screen(), (*key).into()),
            Event::Mouse(mouse) => self.mouse_action(mouse),
            _ => None,
        };
        if let Some(fault) = self.faults.front_mut() {
            if scroll_or_close(fault, event, action) {
                self.faults.drain(
                    ..if matches!(key_code(event), Some(KeyCode::Enter) | None) { 1 } else { self.faults.len() },
                );
            }
            return Ok(());
        }
        if let Some(dialog) = self.dialogs.pop() {
            return self.handle_dialog(dialog, event, action);
        }
        match event {
            Event::Mouse(mouse) => self.handle_mouse(mouse, action),
            _ if self.windows.is_typing => {
                self.type_filter(event);
                Ok(())
            }
            // A file that is dropped on a terminal arrives as a paste of its path.
            Event::Paste(text) if self.modes.is_empty() && typed_path(text).exists() => self.file_chosen(
                if self.tab == Screen::Build { FormKind::OpenShape } else { FormKind::Import },
                typed_path(text),
            ),
            _ => action.map_or(Ok(()), |action| self.act(action)),
        }
    }

    fn mouse_action(&self, mouse: &MouseEvent) -> Option<Action> {
        let zooms = matches!(self.screen(), Screen::Viewer | Screen::Build)
            && self.dialogs.is_empty()
            && self.faults.is_empty();
        match mouse.kind {
            MouseEventKind::Down(_) => self.click_targets.at(Position::new(mouse.column, mouse.row)),
            MouseEventKind::ScrollUp => Some(if zooms { Action::Adjust(Way::More) } else { Action::Go(Move::Up) }),
            MouseEventKind::ScrollDown => Some(if zooms { Action::Adjust(Way::Less) } else { Action::Go(Move::Down) }),
            _ => None,
        }
    }

    fn handle_mouse(&mut self, mouse: &MouseEvent, action: Option<Action>) -> Result<()> {
        let position = Position::new(mouse.column, mouse.row);
        let before = std::mem::replace(&mut self.last_mouse, position);
        self.windows.is_typing = false;
        let [across, down] =
            [(before.x, position.x), (before.y, position.y)].map(|(from, to)| i32::from(to) - i32::from(from));
        let degrees = [-across * DRAG_DEGREES, 2 * down * DRAG_DEGREES];
        let has_painted = match (self.modes.last_mut(), mouse.kind) {
            (Some(Mode::Editor(editor)), MouseEventKind::Down(button) | MouseEventKind::Drag(button)) => {
                editor.point(position, button == MouseButton::Right)
            }
            (Some(Mode::Viewer(viewer)), MouseEventKind::Drag(_)) => {
                viewer.turn(degrees);
                false
            }
            (Some(Mode::Refit(refit)), MouseEventKind::Drag(_)) => {
                refit.turn(degrees);
                false
            }
            (None, MouseEventKind::Drag(_)) if self.tab == Screen::Build => {
                self.build.turn(degrees);
                false
            }
            _ => false,
        };
        let Some(action) = action.filter(|_| !has_painted) else { return Ok(()) };
        let marks =
            mouse.kind == MouseEventKind::Down(MouseButton::Right) || mouse.modifiers.contains(KeyModifiers::CONTROL);
        let is_again = self.last_click.replace(action) == Some(action) && before == position;
        self.act(action)?;
        match action {
            Action::Choose(_) if marks && self.modes.is_empty() => {
                self.act(Action::Mark).and_then(|()| self.act(action))
            }
            Action::Choose(_) if is_again && self.modes.is_empty() => self.act(Action::Open),
            _ => Ok(()),
        }
    }

    fn type_filter(&mut self, event: &Event) {
        let windows = &mut self.windows;
        match key_code(event) {
            Some(KeyCode::Enter | KeyCode::Down | KeyCode::Tab) => return windows.is_typing = false,
            Some(KeyCode::Esc) => {
                windows.is_typing = false;
                windows.filter = Default::default();
            }
            _ => windows.filter.handle(event),
        }
        windows.refilter();
    }

    /// `dialog` has been taken off the stack, and is put back if it stays open.
    fn handle_dialog(&mut self, mut dialog: Dialog, event: &Event, action: Option<Action>) -> Result<()> {
        let click =
            if let (true, Some(Action::Choose(place))) = (event.is_mouse(), action) { Some(place) } else { None };
        match &mut dialog {
            Dialog::Page(page) => {
                if scroll_or_close(page, event, action) {
                    return Ok(());
                }
            }
            Dialog::Palette(palette) => match palette.handle(event, click) {
                DialogResult::Open => {}
                DialogResult::Cancelled => return Ok(()),
                DialogResult::Chosen((action, tab)) => {
                    self.tab = tab.unwrap_or(self.tab);
                    return self.act(action);
                }
            },
            Dialog::Picker(kind, picker) => match (picker.handle(event, click), *kind) {
                (DialogResult::Open, _) => {}
                (DialogResult::Cancelled, _) => return Ok(()),
                (DialogResult::Chosen(path), Some(kind)) => return self.file_chosen(kind, path),
                (DialogResult::Chosen(path), None) => {
                    if let Some(Dialog::Form(_, form_dialog)) = self.dialogs.last_mut() {
                        form_dialog.form.fill(&path.display().to_string());
                    }
                    return Ok(());
                }
            },
            Dialog::Games(menu, then) => match menu.handle(event, click) {
                DialogResult::Open => {}
                DialogResult::Cancelled => return Ok(()),
                DialogResult::Chosen(choice) => return self.choose_game(&choice, then.take()),
            },
            Dialog::Replace(..) => match (ReplaceDialog::handle(event), dialog) {
                (DialogResult::Chosen(()), Dialog::Replace(_, task)) => {
                    return match self.dialogs.pop_if(|below| matches!(below, Dialog::Form(..))) {
                        Some(Dialog::Form(kind, below)) => self.submit(kind, below, *task),
                        _ => self.start(*task),
                    };
                }
                (DialogResult::Open, open) => dialog = open,
                _ => return Ok(()),
            },
            Dialog::Form(..) if key_code(event) == Some(KeyCode::Esc) => return Ok(()),
            Dialog::Form(_, form_dialog) if key_code(event) == Some(KeyCode::Enter) => {
                match form_dialog.answer(&self.context) {
                    // The form stays open under the question, so that the user can go back and type another name.
                    Ok(task @ Task::Replacing { .. }) => {
                        self.dialogs.push(dialog);
                        return self.start(task);
                    }
                    Ok(task) => {
                        let Dialog::Form(kind, form_dialog) = dialog else { return Ok(()) };
                        return self.submit(kind, form_dialog, task);
                    }
                    Err(fault) => form_dialog.form.refuse(fault.to_string()),
                }
            }
            Dialog::Form(_, form_dialog)
                if form_dialog.form.can_browse() && event.as_key_event().map(Key::from) == Some(Key::control('o')) =>
            {
                self.dialogs.push(dialog);
                self.browse(None, "Choose a file or a folder");
                return Ok(());
            }
            Dialog::Form(_, form_dialog) => form_dialog.form.handle(event, click),
        }
        self.dialogs.push(dialog);
        Ok(())
    }
}

/// Returns whether it is to be closed. Other keys are ignored, as they may have been typed before it appeared.
fn scroll_or_close(page: &mut Page, event: &Event, action: Option<Action>) -> bool {
    if let Some(Action::Go(step)) = action {
        page.go(step);
    }
    let is_click = event.as_mouse_event().is_some_and(|mouse| matches!(mouse.kind, MouseEventKind::Down(_)));
    is_click
        || matches!(key_code(event), Some(KeyCode::Enter | KeyCode::Esc))
        || matches!(action, Some(Action::Quit | Action::Help))
}
