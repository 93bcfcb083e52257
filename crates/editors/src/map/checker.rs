//! Checking the map on another thread, since a large one takes longer than a frame.

use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::thread;

use egui::Context;
use xpilot_formats::document::MapDocument;
use xpilot_formats::options::Layers;
use xpilot_formats::{Map, map};
use xpilot_workshop::analysis::{self, Finding};

#[derive(Default)]
pub(super) struct Checker {
    /// The latest version that was sent to be checked.
    asked: Option<MapDocument>,
    pending: Option<Receiver<Report>>,
    report: Option<Report>,
}

struct Report {
    map: Option<Map>,
    /// The worst first.
    findings: Vec<Finding>,
}

impl Checker {
    /// Takes a finished report, and if it `may_start`, has the document checked unless it is so.
    pub(super) fn follow(&mut self, document: &MapDocument, may_start: bool, context: &Context) {
        if let Some(pending) = &self.pending {
            match pending.try_recv() {
                Err(TryRecvError::Empty) => return,
                answer => (self.report, self.pending) = (answer.ok(), None),
            }
            context.request_repaint();
        }
        if may_start && self.asked.as_ref() != Some(document) {
            let (sender, receiver) = channel();
            let (document, context) =
                (self.asked.insert(document.clone()).clone(), context.clone());
            // If there can be no thread, the sender is dropped and there is no report.
            let _ = thread::Builder::new()
                .name("map check".into())
                .spawn(move || {
                    // The editor may have moved on to another map.
                    let _ = sender.send(check(&document));
                    context.request_repaint();
                });
            self.pending = Some(receiver);
        }
    }

    pub(super) fn is_current(&self, document: &MapDocument) -> bool {
        self.pending.is_none() && self.asked.as_ref() == Some(document)
    }

    /// From the last report, which may be some edits old. So are the findings.
    pub(super) fn map(&self) -> Option<&Map> {
        self.report.as_ref()?.map.as_ref()
    }

    pub(super) fn findings(&self) -> &[Finding] {
        self.report.as_ref().map_or(&[], |report| &report.findings)
    }
}

fn check(document: &MapDocument) -> Report {
    let loaded = map::load(&document.source(), &Layers::stock());
    let mut findings = analysis::check(&loaded);
    findings.sort_by_key(|finding| std::cmp::Reverse(finding.diagnostic.severity));
    Report {
        map: loaded.map,
        findings,
    }
}
