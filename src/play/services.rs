//! Opening the window, and what it borrows from the program: games, maps, ships and files.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use xpilot_client::OwnerKey;
use xpilot_desktop::editors::{self, Browse, MapEditor, ShipEditor};
use xpilot_desktop::{Error, Opening, OwnServer, Services, Startup, Stop, Venue};
use xpilot_formats::options::Layers;
use xpilot_formats::{Diagnostic, Map, Ship, Source};
use xpilot_pilot::Tally;
use xpilot_records::Records;
use xpilot_server::Handle;
use xpilot_settings::{Settings, Solo};
use xpilot_workshop::own_files::OwnFiles;

use super::address;
use super::command::GameChoice;
use super::own::{self, OwnGame};
use super::own_ships::OwnShips;
use super::settings::{Flags, Profile, SETTINGS_FILE, UserFiles};
use crate::{lessons, maps, owner_key, report, ships, signals};

/// The most maps that the menu shows of the pilot's own.
const MOST_SHOWN: usize = 1000;

/// `xp-ship edit`.
///
/// # Errors
/// The file cannot be read, or there can be no window.
pub(crate) fn edit_ship(file: Option<&Path>) -> Result<(), Diagnostic> {
    edit(|program, mine| {
        let mut editor = ShipEditor::new(mine, program.built_in_ships());
        file.map_or(Ok(()), |file| editor.open(file))?;
        Ok(Box::new(editor))
    })
}

/// `xp-map edit`.
///
/// # Errors
/// The file cannot be read or is no map, or there can be no window.
pub(crate) fn edit_map(file: Option<&Path>) -> Result<(), Diagnostic> {
    edit(|program, _| {
        let mut editor = MapEditor::new(program.built_in_maps());
        file.map_or(Ok(()), |file| editor.open(file))?;
        Ok(Box::new(editor))
    })
}

fn edit(
    editor: impl FnOnce(&Program, &Ship) -> Result<Box<dyn editors::Editor>, Diagnostic>,
) -> Result<(), Diagnostic> {
    let home = UserFiles::of_user();
    let pilot = home.pilot(Flags::default())?;
    pilot.report();
    let program = Program::new(home, &pilot, Layers::stock());
    let mut editor = editor(&program, &pilot.settings.login.ship)?;
    if let Some(config) = &program.home.folder {
        editor.keep_work_in(config, Browse::CurrentFolder);
    }
    let opening = Opening::Editor(editor);
    let stop = signals::catch()?;
    program.run(opening, &pilot, stop).map_err(explain)
}

pub(super) fn explain(error: Error) -> Diagnostic {
    let code = match error {
        Error::Disconnected(_) | Error::Socket(_) => "no-game",
        _ => "no-window",
    };
    Diagnostic::error(code, error.to_string())
}

pub(super) fn startup(pilot: &Profile) -> Startup {
    let mut startup = Startup::new(pilot.settings.clone());
    startup.warnings = pilot.warnings();
    startup.findings.clone_from(&pilot.findings);
    startup
}

pub(super) struct Program {
    home: UserFiles,
    collection: Option<PathBuf>,
    /// The options of a game that the command line has given.
    flags: Layers,
    /// Where a game listens once it is open to friends.
    pub(super) public_address: SocketAddr,
    /// Whom a search of the local network calls, in turn.
    pub(super) neighbours: Vec<Ipv4Addr>,
    /// The game of one's own that is running, whose password to join the next one takes over.
    present_game: Mutex<Weak<Handle>>,
}

impl Program {
    pub(super) fn new(home: UserFiles, pilot: &Profile, flags: Layers) -> Self {
        Self {
            home,
            collection: pilot.collection.clone(),
            flags,
            public_address: own::USUAL_ADDRESS,
            // A server on loopback hears no broadcast.
            neighbours: vec![Ipv4Addr::BROADCAST, Ipv4Addr::LOCALHOST],
            present_game: Mutex::default(),
        }
    }

    /// Also starts or finds the game that the command line asks for.
    pub(super) fn with_game(
        home: UserFiles,
        pilot: &mut Profile,
        game: GameChoice,
    ) -> Result<(Self, Opening), Diagnostic> {
        let opening = match game {
            GameChoice::Watched(..) => Opening::Watch,
            _ => Opening::Game,
        };
        match game {
            GameChoice::Own(flags) => {
                let mut game =
                    OwnGame::first(&flags, &mut pilot.settings.solo, home.folder.as_deref())?;
                game.serve_page()?;
                game.announce()?;
                let program = Self {
                    public_address: game.public_address,
                    present_game: Mutex::new(Arc::downgrade(&game.handle)),
                    ..Self::new(home, pilot, flags)
                };
                Ok((program, opening(Venue::Own(Box::new(game)))))
            }
            GameChoice::School(file) => {
                let lesson = match file {
                    Some(path) => {
                        let (lesson, diagnostics) = lessons::read(&path);
                        report::eprint(&diagnostics);
                        let refusal =
                            || Diagnostic::error("bad-lesson", "this lesson cannot be flown");
                        Arc::new(lesson.ok_or_else(refusal)?)
                    }
                    // The window tells of records that it cannot read.
                    None => Arc::clone(xpilot_desktop::next_lesson(
                        &home.records().unwrap_or_default(),
                    )),
                };
                Ok((
                    Self::new(home, pilot, Layers::stock()),
                    opening(Venue::School(lesson)),
                ))
            }
            GameChoice::At(host, port) | GameChoice::Watched(host, port) => {
                let server = address::look_up(&host, port.unwrap_or(pilot.settings.port))?;
                let venue = Venue::Remote(address::name(&host, server.port()), server);
                Ok((Self::new(home, pilot, Layers::stock()), opening(venue)))
            }
        }
    }

    pub(super) fn run(self, opening: Opening, pilot: &Profile, stop: Stop) -> Result<(), Error> {
        xpilot_desktop::run(opening, startup(pilot), Arc::new(self), stop)
    }

    fn ships(&self) -> OwnShips<'_> {
        OwnShips {
            home: &self.home,
            collection: self.collection.as_deref(),
        }
    }
}

impl Services for Program {
    fn start(&self, solo: &Solo, will_open: bool) -> Result<Box<dyn OwnServer>, Diagnostic> {
        let mut present = (self.present_game.lock()).unwrap_or_else(PoisonError::into_inner);
        let mut flags = self.flags.clone();
        if let Some(summary) = present.upgrade().map(|it| it.summary()) {
            let password = summary.join_password.as_ref();
            flags.set("joinPassword", password.map_or("", |it| it.reveal()))?;
        }
        let game = OwnGame::next(
            &flags,
            solo,
            will_open,
            self.public_address,
            self.home.folder.as_deref(),
        )?;
        *present = Arc::downgrade(&game.handle);
        Ok(Box::new(game))
    }

    fn serve(&self, test: &editors::TestFlight) -> Result<Box<dyn OwnServer>, Diagnostic> {
        Ok(Box::new(OwnGame::test(test)?))
    }

    fn map_names(&self) -> Vec<String> {
        let own = (self.home.folder.iter())
            .flat_map(|config| OwnFiles::maps(config).paths())
            .filter_map(|path| path.into_os_string().into_string().ok())
            .take(MOST_SHOWN);
        maps::built_in()
            .chain([maps::WILD])
            .map(str::to_owned)
            .chain(own)
            .collect()
    }

    fn map(&self, name: &str) -> Result<Map, Diagnostic> {
        let mut solo = Solo::default();
        solo.map = Some(name.to_owned());
        let loaded = maps::load(&own::layers_for(&Layers::stock(), &solo, false)?);
        let error = loaded.diagnostics.into_iter().find(Diagnostic::is_error);
        match (loaded.map, error) {
            (Some(map), None) => Ok(map),
            (_, error) => {
                Err(error
                    .unwrap_or_else(|| Diagnostic::error("unplayable-map", "it cannot be read")))
            }
        }
    }

    fn built_in_maps(&self) -> Vec<Source> {
        maps::built_in()
            .filter_map(|name| maps::find(name.as_ref()).ok())
            // The editor takes only block maps.
            .filter(|found| found.load(&Layers::default()).written.is_some())
            .map(|found| found.source)
            .collect()
    }

    fn built_in_ships(&self) -> Vec<Ship> {
        ships::built_in()
    }

    fn own_ships(&self) -> Vec<Ship> {
        self.ships().all()
    }

    fn keep_ship(&self, ship: &Ship) -> Result<(), Diagnostic> {
        self.ships().choose(ship)
    }

    /// The file is read anew, since another window may have written it. One that cannot be read is
    /// left alone.
    fn keep_settings(&self, before: &Settings, after: &Settings) -> Result<(), Diagnostic> {
        let file = self.home.read(SETTINGS_FILE).map_err(|cause| {
            let error = Diagnostic::error(
                cause.code,
                format!("your choices are not saved: {}", cause.message),
            );
            error.with_help("mend or delete that file")
        })?;
        let old = file.as_ref().map_or("", Source::text);
        match xpilot_settings::store(old, before, after) {
            new if new == old => Ok(()),
            new => self.home.write(SETTINGS_FILE, &new),
        }
    }

    fn records(&self) -> Result<Records, Diagnostic> {
        self.home.records()
    }

    fn keep_records(&self, earned: &Records) -> Result<Records, Diagnostic> {
        self.home.keep_records(earned)
    }

    fn folder(&self) -> Option<PathBuf> {
        self.home.folder.clone()
    }

    fn look_up(&self, server: &str, usual_port: u16) -> Result<SocketAddr, Diagnostic> {
        let (host, port) = address::split(server)?;
        address::look_up(host, port.unwrap_or(usual_port))
    }

    fn owner_key(&self, server: SocketAddr) -> Option<OwnerKey> {
        owner_key::read(self.home.folder.as_ref()?, server)
    }

    fn neighbourhood(&self, port: u16) -> Vec<SocketAddr> {
        self.neighbours
            .iter()
            .map(|&ip| (ip, port).into())
            .collect()
    }
}

impl OwnServer for OwnGame {
    fn address(&self) -> SocketAddr {
        self.address()
    }

    fn owner_key(&self) -> OwnerKey {
        self.handle.owner_key().clone()
    }

    fn set_paused(&self, paused: bool) {
        self.handle.set_paused(paused);
    }

    fn is_paused(&self) -> bool {
        self.handle.summary().is_paused
    }

    fn tallies(&self) -> Vec<Tally> {
        self.handle.summary().tallies.clone()
    }

    fn open_to_friends(&mut self) -> Result<(), Diagnostic> {
        self.open()
    }

    fn invitation(&self) -> Option<(u16, &str)> {
        self.invitation
            .as_ref()
            .map(|(port, words)| (*port, &**words))
    }
}
