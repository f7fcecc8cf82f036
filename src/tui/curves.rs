//! Loss curves: one chart for each loss, with its validation twin drawn over it.

use std::collections::BTreeMap;

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Style;
use ratatui::symbols::Marker;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Axis, Block, Chart, Dataset, GraphType};

use super::colours::{ACCENT, QUIET};
use crate::run::Event;
use crate::text::printable;

const VALIDATION: Style = Style::new().magenta();
/// The fewest rows and columns in which a chart still shows a trend.
const LEAST_HEIGHT: u16 = 6;
const LEAST_WIDTH: u16 = 24;
/// The losses that say most come first, and are the last to be left out of a small terminal.
const LEADING: [&str; 3] = ["guide", "reconstruction", "layout"];

type Curve = Vec<(usize, f32)>;

pub fn draw(frame: &mut Frame, area: Rect, curves: &BTreeMap<String, Curve>) {
    let mut names: Vec<_> = curves.keys().filter(|name| Event::validated(name).is_none()).collect();
    names.sort_by_key(|name| LEADING.iter().position(|leading| leading == name).unwrap_or(LEADING.len()));
    let most_rows = usize::from(area.height / LEAST_HEIGHT).max(1);
    let columns = names.len().div_ceil(most_rows.min(3)).min((area.width / LEAST_WIDTH).into()).max(1);
    let rows: Vec<_> = names.chunks(columns).take(most_rows).collect();

    let strips = Layout::vertical(vec![Constraint::Fill(1); rows.len()]).split(area);
    for (names, &strip) in rows.into_iter().zip(strips.iter()) {
        let cells = Layout::horizontal(vec![Constraint::Fill(1); names.len()]).spacing(2).split(strip);
        for (&name, &cell) in names.iter().zip(cells.iter()) {
            let twin = curves.iter().find(|(other, _)| Event::validated(other) == Some(name));
            chart(frame, cell, name, &curves[name], twin.map(|(_, curve)| curve));
        }
    }
}

fn chart(frame: &mut Frame, area: Rect, name: &str, training: &Curve, validation: Option<&Curve>) {
    let lines = [(Some(training), ACCENT, printable(name)), (validation, VALIDATION, "validation".into())];
    let lines =
        lines.into_iter().filter_map(|(curve, style, name)| Some((thinned(curve?, area.width.into()), style, name)));
    let lines: Vec<_> = lines.collect();
    let bounds = |pick: fn(&(f64, f64)) -> f64| {
        let values = || lines.iter().flat_map(|(points, ..)| points).map(pick);
        let (low, high) = (values().reduce(f64::min).unwrap_or(0.0), values().reduce(f64::max).unwrap_or(0.0));
        [low, high.max(low + 1e-6)]
    };
    let (steps, losses) = (bounds(|point| point.0), bounds(|point| point.1));

    let legend = lines
        .iter()
        .filter_map(|(points, style, name)| Some(Span::styled(format!("{name} {:.3}  ", points.last()?.1), *style)));
    let sets = lines.iter().map(|(points, style, _)| {
        Dataset::default().data(points).style(*style).marker(Marker::Braille).graph_type(GraphType::Line)
    });
    let ends = [training.first(), training.last()].map(|point| point.map_or(0, |point| point.0).to_string());
    let chart = Chart::new(sets.collect())
        .block(Block::new().title(Line::from_iter(legend)))
        .x_axis(Axis::default().style(QUIET).bounds(steps).labels(ends))
        .y_axis(Axis::default().style(QUIET).bounds(losses).labels(losses.map(|loss| format!("{loss:6.3}"))));
    frame.render_widget(chart, area);
}

/// At most `count` points, each the mean of a stretch of `curve`.
fn thinned(curve: &Curve, count: usize) -> Vec<(f64, f64)> {
    let mean = |stretch: &[(usize, f32)]| {
        let (steps, losses) = stretch
            .iter()
            .fold((0.0, 0.0), |(steps, losses), &(step, loss)| (steps + step as f64, losses + f64::from(loss)));
        (steps / stretch.len() as f64, losses / stretch.len() as f64)
    };
    curve.chunks(curve.len().div_ceil(count.max(1)).max(1)).map(mean).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn thinning_averages_and_keeps_the_end() {
        let curve = vec![(1, 4.0), (2, 2.0), (3, 1.0), (4, 0.0), (5, 7.0)];
        assert_eq!(super::thinned(&curve, 3), [(1.5, 3.0), (3.5, 0.5), (5.0, 7.0)]);
    }
}
