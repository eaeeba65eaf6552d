//! A player in a match, and its name there.

mod instance;
pub(crate) mod options;

use std::collections::{BTreeMap, HashMap};
use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

pub(crate) use self::instance::PlayerInstance;
use super::time_control::TimeControl;
use crate::book::Book;
use crate::engine::{Level, Player, Settings};
use crate::tournament::external::clients::PlayerLimits;
use crate::tournament::external::program::Digests;
use crate::tournament::external::python::keep_python_bots_apart;
use crate::tournament::external::{LaunchOptions, PlayerSpec, Protocol, Timeouts};

#[derive(Clone)]
pub(crate) struct Entrant {
    /// Its name in the results. Until [`enter`] has run, only a name from the user is here.
    pub name: Option<String>,
    /// The name that it would like in place of its PLAYER, such as a bot's from its file.
    pub default_name: Option<String>,
    pub limits: PlayerLimits,
    pub timeouts: Timeouts,
    source: Source,
    /// What the folder records for options that name a place, which may differ between machines.
    path_settings: BTreeMap<&'static str, String>,
}

#[derive(Clone)]
enum Source {
    Level(Level, Box<Settings>),
    Engine(Box<LaunchOptions>),
    Custom(Arc<dyn Fn() -> Box<dyn Player> + Send + Sync>),
}

impl Entrant {
    pub fn new(spec: PlayerSpec, settings: &Settings) -> Self {
        Self::from_source(match spec {
            PlayerSpec::Level(level) => Source::Level(level, Box::new(settings.clone())),
            PlayerSpec::Engine(command) => Source::Engine(Box::new(LaunchOptions::new(command))),
        })
    }

    /// A library user's player.
    pub fn custom(make: impl Fn() -> Box<dyn Player> + Send + Sync + 'static) -> Self {
        Self::from_source(Source::Custom(Arc::new(make)))
    }

    fn from_source(source: Source) -> Self {
        Self {
            name: None,
            default_name: None,
            limits: PlayerLimits::default(),
            timeouts: Timeouts::default(),
            source,
            path_settings: BTreeMap::new(),
        }
    }

    /// Runs an external engine in this folder, unless it is given another.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fn set_default_folder(&mut self, folder: &Path) {
        if let Source::Engine(launch) = &mut self.source {
            launch.folder.get_or_insert_with(|| folder.to_owned());
        }
    }

    /// Whether it can be given a limit of `depth` or `nodes`.
    pub fn supports_limit(&self, limit: &str) -> bool {
        let protocol = self.launch().map(|launch| launch.command.protocol);
        !matches!(
            (protocol, limit),
            (Some(Protocol::Gtp | Protocol::Bot), _) | (Some(Protocol::Nboard), "nodes")
        )
    }

    pub fn is_external(&self) -> bool {
        matches!(self.source, Source::Engine(_))
    }

    /// The digests of an external player's files, once it has been entered.
    pub fn digests(&self) -> Digests {
        let files = self.launch().into_iter().flat_map(|launch| launch.files);
        files.map(|file| (file.word, file.digest)).collect()
    }

    pub fn is_bot(&self) -> bool {
        matches!(&self.source, Source::Engine(launch) if launch.command.protocol == Protocol::Bot)
    }

    pub fn level(&self) -> Option<Level> {
        match self.source {
            Source::Level(level, _) => Some(level),
            _ => None,
        }
    }

    /// How to start it, if it is an external engine.
    pub fn launch(&self) -> Option<LaunchOptions> {
        let Source::Engine(launch) = &self.source else {
            return None;
        };
        Some(LaunchOptions {
            timeouts: self.timeouts,
            limits: self.limits,
            ..LaunchOptions::clone(launch)
        })
    }

    /// How many cores it needs during a game, as far as we know.
    pub fn cores(&self) -> usize {
        match &self.source {
            Source::Level(_, settings) => settings.threads * (1 + usize::from(settings.ponder)),
            _ => 1,
        }
    }

    pub fn name(&self) -> String {
        let name = self.name.as_ref().or(self.default_name.as_ref());
        name.cloned().unwrap_or_else(|| self.description())
    }

    /// Its PLAYER.
    pub fn description(&self) -> String {
        match &self.source {
            Source::Level(level, _) => level.to_string(),
            Source::Engine(launch) => launch.command.to_string(),
            Source::Custom(make) => make().name(),
        }
    }

    /// Every setting that affects its play, for the folder to record.
    pub(crate) fn settings(&self) -> BTreeMap<String, String> {
        fn text(value: Option<impl Display>) -> Option<String> {
            value.map(|value| value.to_string())
        }
        let limits = &self.limits;
        let mut recorded = vec![
            ("name", Some(self.name())),
            ("player", Some(self.description())),
            ("tc", text(limits.clock.map(TimeControl))),
            ("movetime", text(limits.movetime.map(|it| it.as_millis()))),
            ("depth", text(limits.depth)),
            ("nodes", text(limits.nodes)),
        ];
        match &self.source {
            // The named levels play alike with any of these.
            Source::Level(level, settings) if level.uses_weights() => recorded.extend([
                ("threads", text(Some(settings.threads))),
                ("hash", text(Some(settings.hash))),
                ("book", text(Some(settings.book))),
                ("ponder", text(Some(settings.ponder))),
                ("weights", text(self.path_settings.get("weights"))),
                ("tuning", settings.tuning.changes()),
            ]),
            Source::Engine(launch) => {
                let setup = (!launch.setup.is_empty()).then(|| launch.setup.join("\n"));
                recorded.extend([
                    ("dir", text(self.path_settings.get("dir"))),
                    ("setup", setup),
                ]);
            }
            // Its name may be that of a level, which it must not be taken for.
            Source::Custom(_) => recorded.push(("own", text(Some(true)))),
            Source::Level(..) => {}
        }
        if let Source::Level(_, settings) = &self.source
            && settings.book
        {
            let checksum = |book: &Book| format!("{:08x}", book.fingerprint());
            // The default is left out, as in folders from before this option.
            let variety = Some(settings.book_variety).filter(|&discs| discs != 1.0);
            recorded.push(("book_file", settings.own_book.as_ref().map(checksum)));
            recorded.push(("book_variety", text(variety)));
        }
        let given = |(key, value): (&str, _)| Some((key.to_owned(), value?));
        recorded.into_iter().filter_map(given).collect()
    }
}

/// Gets the players of a run ready: it names them, and notes the files that they run. If the user
/// gave two entrants the same name, that name is returned as the error.
pub(crate) fn enter(entrants: &mut [Entrant]) -> Result<(), String> {
    assign_names(entrants)?;
    let launches = entrants
        .iter_mut()
        .filter_map(|entrant| match &mut entrant.source {
            Source::Engine(launch) => Some(&mut **launch),
            _ => None,
        });
    let (mut launches, mut digests): (Vec<_>, _) = (launches.collect(), HashMap::new());
    launches
        .iter_mut()
        .for_each(|it| it.find_files(&mut digests));
    keep_python_bots_apart(&mut launches);
    Ok(())
}

/// Gives every entrant a unique name: a second `hard` becomes `hard-2`.
fn assign_names(entrants: &mut [Entrant]) -> Result<(), String> {
    let mut taken = Vec::new();
    for name in entrants.iter().filter_map(|entrant| entrant.name.clone()) {
        if taken.contains(&name) {
            return Err(name);
        }
        taken.push(name);
    }
    for entrant in entrants.iter_mut().filter(|entrant| entrant.name.is_none()) {
        let plain = entrant.name().replace(char::is_control, " ");
        let numbered = (2..).map(|number| format!("{plain}-{number}"));
        let mut names = [plain.clone()].into_iter().chain(numbered);
        entrant.name = names.find(|name| !taken.contains(name));
        taken.extend(entrant.name.clone());
    }
    Ok(())
}
