//! What makes team play unfair.

use std::collections::BTreeSet;

use glam::IVec2;
use xpilot_formats::map::{Block, Mode, Site, Team};
use xpilot_formats::options::Rules;
use xpilot_formats::{Diagnostic, Map, listing};

use super::Survey;

/// Ties are looked for only while treasures and targets times bases stay under this.
const MOST_PAIRS: usize = 10_000_000;

/// Maps for matches between other teams give team 0 to those who only watch, and wall it in.
pub(super) fn gallery(map: &Map) -> Option<Team> {
    let teams = map.bases().iter().filter_map(|base| base.team);
    let others: BTreeSet<_> = teams.filter(|&team| team != Team::ZERO).collect();
    (others.len() >= 2).then_some(Team::ZERO)
}

/// All teams but the gallery and one that is reserved for robots.
pub(super) fn playing(map: &Map, rules: &Rules) -> impl Iterator<Item = Team> + use<> {
    let robots = Team::new(rules.robot_team).filter(|_| rules.reserve_robot_team);
    let idle = [robots, gallery(map)];
    Team::all().filter(move |&team| !idle.contains(&Some(team)))
}

impl Survey<'_> {
    pub(super) fn check_teams(&mut self) {
        if self.map.mode() != Mode::Teams {
            return;
        }
        self.check_ties("treasure-tie", "treasure", self.map.treasures());
        self.check_ties("target-tie", "target", self.map.targets());
        self.check_everyone_has_treasure();
    }

    fn check_ties(&mut self, code: &'static str, noun: &str, sites: &[Site]) {
        if sites.len() * self.map.bases().len() > MOST_PAIRS {
            return;
        }
        let found = sites.iter().filter_map(|site| {
            let (owner, rivals) = (site.team?, self.teams_nearest(site.cell()));
            let names: Vec<_> = rivals.iter().map(Team::to_string).collect();
            let message = format!(
                "this {noun} is equally near teams {}; it falls to team {owner}",
                listing(&names)
            );
            let warning = Diagnostic::warning(code, message)
                .with_help("move it, or a base, so that its own team's base is the nearest");
            (rivals.len() > 1).then(|| (warning, vec![site.cell()]))
        });
        self.report(found.collect::<Vec<_>>());
    }

    fn teams_nearest(&self, cell: IVec2) -> BTreeSet<Team> {
        let bases = self.map.bases().iter();
        let distances = bases.map(|base| (self.grid.distance_squared(cell, base.cell()), base));
        let least = distances.clone().map(|(distance, _)| distance).min();
        let nearest = distances.filter(|&(distance, _)| Some(distance) == least);
        nearest.filter_map(|(_, base)| base.team).collect()
    }

    fn check_everyone_has_treasure(&mut self) {
        let (map, rules) = (self.map, self.rules);
        let has_ball = |site: &Site| {
            matches!(
                self.grid[site.cell()],
                Block::Treasure { has_ball: true, .. }
            )
        };
        if !map.treasures().iter().any(has_ball) {
            return;
        }
        let poor = playing(map, rules)
            .filter(|&team| !map.treasures().iter().any(|site| site.team == Some(team)));
        let found = poor.filter_map(|team| {
            let bases = map.bases().iter().filter(|base| base.team == Some(team));
            let cells: Vec<_> = bases.map(|base| base.cell()).collect();
            let message = format!("team {team} has no treasure, so it has nowhere to bring a ball");
            let warning = Diagnostic::warning("team-without-treasure", message)
                .with_help("put a `*` nearer to one of its bases than to any other team's");
            (!cells.is_empty()).then_some((warning, cells))
        });
        self.report(found);
    }
}
