//! What lies below each function, summed up callees first and shared by all programs.
//!
//! Code is *self-contained* when its meaning does not depend on the program that it is in. That is the rule. The
//! exceptions are a call cycle, a static field that may be written, a claim, and a limit that is passed. Such code has
//! no [`Reach`], and a program that holds any is linked whole. Each search ends at the first exception, which also
//! ends it in a generic function that instantiates itself.
//!
//! Code is *notable* when a finding, or a rule about whole programs, has to do with it or with something below it.

use typeshade_analysis::calls::MAX_CALL_DEPTH;
use typeshade_analysis::checks::RESERVED_EXPORT;
use typeshade_analysis::uniformity;
use typeshade_diagnostics::{Anchor, FileId};
use typeshade_ir::{FunctionKind, GlobalKind};
use typeshade_sema::body::{Mention, body};
use typeshade_sema::db::Group;
use typeshade_sema::lower::{self, FunctionRef, Uses};
use typeshade_sema::scope::{self, DefKind, Symbol};
use typeshade_sema::{Database, DefId, Instance, Query, db, decl, surface};

use crate::items::{self, Outline};
use crate::limits::{self, MAX_INSTANCES};
use crate::view::{Scope, View};
use crate::{Program, Setting, facts, offers, writable};

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Reach {
    is_notable: bool,
    bindings: Bindings,
    /// The longest chain of calls.
    depth: u32,
    /// At least the number of the instances that it reaches through other instances alone.
    instances: usize,
}

/// The files whose resources, overrides or `"enable …"` directives a program gets along with some code.
#[derive(Clone, Copy, Default, PartialEq)]
enum Bindings {
    #[default]
    None,
    Of(FileId),
    OfSeveral,
}

impl Reach {
    /// Whether the findings of a program are the same without this code. The root's own bindings are linked anyway.
    pub fn is_quiet_in(self, root: FileId) -> bool {
        self.is_quiet() || (!self.is_notable && self.bindings == Bindings::Of(root))
    }

    /// Whether that holds for every program.
    pub fn is_quiet(self) -> bool {
        !self.is_notable && self.bindings == Bindings::None
    }

    pub fn has_no_bindings(&self) -> bool {
        self.bindings == Bindings::None
    }

    fn add(&mut self, other: Self) -> Option<()> {
        self.is_notable |= other.is_notable;
        self.add_bindings(other.bindings);
        self.depth = self.depth.max(other.depth);
        self.instances += other.instances;
        (self.instances <= MAX_INSTANCES && self.depth <= MAX_CALL_DEPTH).then_some(())
    }

    fn add_bindings(&mut self, other: Bindings) {
        self.bindings = match (self.bindings, other) {
            (own, Bindings::None) => own,
            (Bindings::None, other) => other,
            (own, other) if own == other => own,
            _ => Bindings::OfSeveral,
        };
    }

    /// As the code above sees it. What is not itself an instance counts its instances where it is declared.
    const fn counted_if(self, is_instance: bool) -> Self {
        Self { instances: if is_instance { self.instances + 1 } else { 0 }, ..self }
    }
}

/// The items of the root that its findings depend on, in source order. `None` if it is not self-contained.
pub fn notable_items(db: &Database, program: Program) -> Option<&[Anchor]> {
    static NOTABLE: Query<Program, Option<Vec<Anchor>>> = Query::new("notable_items", find).in_cycle(|_, _| None);
    fn find(db: &Database, &Program { root, setting, is_for_host }: &Program) -> Option<Vec<Anchor>> {
        if is_for_host {
            return None;
        }
        let (mut all, mut notable) = (Reach::default(), Vec::new());
        for group in db::groups(db, root) {
            let (reach, anchors) = GROUP.get(db, &(group, setting)).as_ref()?;
            all.add(*reach)?;
            notable.extend_from_slice(anchors);
        }
        notable.sort_by_cached_key(|&anchor| db::item_position(db, anchor));
        Some(notable)
    }
    NOTABLE.get(db, &program).as_deref()
}

/// What all items of a group reach, and which of them are notable.
type GroupReach = Option<(Reach, Vec<Anchor>)>;

static GROUP: Query<(Group, Setting), GroupReach> = Query::new("group_reach", |db, &(group, setting)| {
    let (mut all, mut notable) = (Reach::default(), Vec::new());
    for anchor in group.anchors(db) {
        let reach = ITEM.get_as_shield(db, &(anchor, setting))?;
        all.add(reach)?;
        if !reach.is_quiet_in(group.file) {
            notable.push(anchor);
        }
    }
    Some((all, notable))
});

static ITEM: Query<(Anchor, Setting), Option<Reach>> = Query::new("item_reach", of_item);

/// All that the linker does for an item of the root.
fn of_item(db: &Database, &(anchor, setting): &(Anchor, Setting)) -> Option<Reach> {
    let (mut reach, outline) = (of_declarations(db, anchor), Outline::of(db, [anchor]));
    let item = db::item(db, anchor);
    reach.is_notable |= surface::derivative_uniformity(item).is_some() || !outline.entries.is_empty();
    add_mentions(db, &items::declared(db, anchor).mentions, &mut reach)?;
    for instance in &outline.instances {
        add_instance(db, instance, &mut reach)?;
    }
    for &def in &outline.globals {
        let global = of_global(db, def, setting)?;
        reach.is_notable |= !global.is_quiet();
    }
    for function in outline.functions.iter().chain(&outline.members) {
        reach.add(of_function(db, function, setting)?)?;
    }
    // An exported function of this item has been added above, but the defaults of its parameters have not.
    let has_defaults = item.functions.values().flat_map(|it| &it.params).any(|param| param.default.is_some());
    for name in &outline.exports {
        reach.is_notable |= name == RESERVED_EXPORT;
        match scope::member_of_any_space(db, &Symbol::Module(anchor.file), name) {
            Some(Symbol::Def(def, DefKind::Variable)) => reach.add(of_global(db, def, setting)?)?,
            Some(Symbol::Def(def, DefKind::Function)) if def.anchor != anchor || has_defaults => {
                for function in &offers::functions(db, def) {
                    reach.add(of_function(db, function, setting)?)?;
                }
            }
            _ => {}
        }
    }
    for &root in &outline.starred {
        reach.is_notable |=
            !notable_items(db, Program { root, setting, is_for_host: false })?.is_empty() || has_enables(db, root);
    }
    Some(reach)
}

pub fn of_function(db: &Database, function: &FunctionRef, setting: Setting) -> Option<Reach> {
    static REACH: Query<(FunctionRef, Setting), Option<Reach>> = Query::new("reach", find).in_cycle(|_, _| None);
    fn find(db: &Database, (function, setting): &(FunctionRef, Setting)) -> Option<Reach> {
        if !setting.writable.is_empty()
            && let Some(reach) = of_function(db, function, setting.without_bindings()).filter(Reach::has_no_bindings)
        {
            return Some(reach);
        }
        let instance = Some(&function.key.callee.instance).filter(|instance| limits::instance_fits(instance))?;
        let (mut reach, lowered) = (of_declarations(db, instance.def.anchor), lower::lowered(db, function));
        if items::has_body(instance) {
            add_instance(db, instance, &mut reach)?;
        }
        add_uses(db, &lowered.uses, *setting, &mut reach)?;
        let unit = Scope::shared(*setting).unit(function.id);
        let facts = facts::of(db, unit);
        reach.is_notable |= lowered.function.has_errors
            || !(facts.diagnostics.is_empty() && facts.proof_diagnostics.is_empty())
            || lowered.function.kind == FunctionKind::Entry
            || uniformity::is_involved(&facts.own().effects)
            || (facts.own().effects.writes() && writable::wanted(&unit.view(db), &facts.own().effects).next().is_some())
            // WebGL2 need not have a resource that only a kernel function uses.
            || (lowered.function.is_kernel() && !facts.own().effects.globals.is_empty());
        Some(reach)
    }
    *REACH.get(db, &(function.clone(), setting))
}

pub fn of_global(db: &Database, def: DefId, setting: Setting) -> Option<Reach> {
    static REACH: Query<(DefId, Setting), Option<Reach>> = Query::new("global_reach", find).in_cycle(|_, _| None);
    fn find(db: &Database, &(def, setting): &(DefId, Setting)) -> Option<Reach> {
        let mut reach = of_declarations(db, def.anchor);
        let Some(lowered) = lower::lowered_global(db, def) else { return Some(reach) };
        // The linker gives an initializer the value that a variable starts from.
        let is_variable = |&read: &DefId| decl::global(db, read).kind == decl::GlobalKind::Private;
        if lowered.may_be_written || lowered.uses.globals.iter().any(is_variable) {
            return None;
        }
        add_uses(db, &lowered.uses, setting, &mut reach)?;
        if lowered.global.slot().is_some() || matches!(lowered.global.kind, GlobalKind::Override(_)) {
            reach.add_bindings(Bindings::Of(def.file()));
        }
        let view = View::new(db, Scope::shared(setting), def.file());
        reach.is_notable |= lowered.has_errors || !facts::global_diagnostics(&view, &lowered.global).is_empty();
        Some(reach)
    }
    *REACH.get(db, &(def, setting))
}

pub fn of_mention(db: &Database, mention: &Mention) -> Option<Reach> {
    static REACH: Query<Mention, Option<Reach>> = Query::new("mention_reach", find).in_cycle(|_, _| None);
    fn find(db: &Database, mention: &Mention) -> Option<Reach> {
        let mention = Some(mention).filter(|mention| limits::mention_fits(mention))?;
        let (mut reach, findings) = (of_declarations(db, mention.def().anchor), decl::check_mention(db, mention));
        reach.is_notable |= !findings.diagnostics.is_empty();
        add_mentions(db, findings.mentions.iter().filter(|inner| *inner != mention), &mut reach)?;
        Some(reach)
    }
    *REACH.get(db, mention)
}

fn add_uses(db: &Database, uses: &Uses, setting: Setting, reach: &mut Reach) -> Option<()> {
    if !uses.claims.is_empty() {
        return None;
    }
    reach.is_notable |= !uses.diagnostics.is_empty();
    for callee in uses.functions.keys() {
        let below = of_function(db, callee, setting)?.counted_if(limits::is_counted(callee));
        reach.add(Reach { depth: below.depth + 1, ..below })?;
    }
    for &def in &uses.globals {
        reach.add(of_global(db, def, setting)?)?;
    }
    uses.inlined.iter().try_for_each(|instance| add_instance(db, instance, reach))
}

fn add_instance(db: &Database, instance: &Instance, reach: &mut Reach) -> Option<()> {
    let findings = &body(db, instance).findings;
    reach.is_notable |= !findings.diagnostics.is_empty();
    add_mentions(db, &findings.mentions, reach)
}

fn add_mentions<'a>(db: &Database, mentions: impl IntoIterator<Item = &'a Mention>, reach: &mut Reach) -> Option<()> {
    for mention in mentions {
        let is_instance = matches!(mention, Mention::Struct(strukt) if !strukt.args.is_empty());
        reach.add(of_mention(db, mention)?.counted_if(is_instance))?;
    }
    Some(())
}

/// What a program gets by keeping anything of an item.
fn of_declarations(db: &Database, anchor: Anchor) -> Reach {
    let declared = items::declared(db, anchor);
    let is_notable = declared.is_broken || declared.has_findings();
    let bindings = if has_enables(db, anchor.file) { Bindings::Of(anchor.file) } else { Bindings::None };
    Reach { is_notable, bindings, ..Reach::default() }
}

fn has_enables(db: &Database, file: FileId) -> bool {
    !scope::directives(db, file).enables.is_empty()
}
