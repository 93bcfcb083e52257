//! The page of the help that is open: first the keys, and then the pictures.

use xpilot_client::controls::Controls;
use xpilot_scene::{Guide, HelpRow, KeyHint, Layout, LegendEntry};

use crate::{Options, guide, legend};

enum Content {
    /// Every key at once, over a game that stands still.
    Sheet(Vec<(&'static str, Vec<KeyHint>)>),
    /// Some of them, beside a game that goes on.
    Rows(Vec<HelpRow<'static>>),
    Pictures(&'static str, Vec<LegendEntry>),
}

pub(crate) struct HelpPage {
    content: Content,
    footer: String,
    /// How many the help has.
    pub(crate) pages: usize,
}

impl HelpPage {
    pub(crate) fn open(options: Options, controls: &Controls, layout: &Layout) -> Option<Self> {
        let page = options.help?;
        let mut all = match () {
            () if options.help_is_pictures => Vec::new(),
            () if options.is_paused => vec![Content::Sheet(guide::help(controls, 2))],
            () => Vec::from_iter(
                guide::pages(controls, layout.help_rows())
                    .into_iter()
                    .map(Content::Rows),
            ),
        };
        let pictures = legend::pages(controls, options.touch, layout.legend_entries());
        all.extend(pictures.into_iter().map(|it| Content::Pictures(it.0, it.1)));
        // A window that has grown has fewer pages.
        let (page, pages) = (page.min(all.len() - 1), all.len());
        let content = all.swap_remove(page);
        let mut footer = match options.touch {
            true => format!("{}/{pages}  Tap to go on", page + 1),
            false => guide::footer(controls, page, pages),
        };
        if options.is_paused {
            footer.insert_str(0, "Paused.  ");
        }
        Some(Self {
            content,
            footer,
            pages,
        })
    }

    pub(crate) fn covers_the_game(&self) -> bool {
        !matches!(self.content, Content::Rows(_))
    }

    pub(crate) fn show<'a>(&'a self, guide: &mut Guide<'a>) {
        guide.help_footer = &self.footer;
        match &self.content {
            Content::Sheet(groups) => guide.help = groups,
            Content::Rows(rows) => guide.help_page = rows,
            Content::Pictures(title, entries) => guide.legend = Some((title, entries)),
        }
    }
}
