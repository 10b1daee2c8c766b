//! Finds what keeps a function on the CPU although each of its loops is proved.

use typeshade_diagnostics::Span;
use typeshade_ir::{GlobalKind, LocalId, Node, Root, Scalar, Stage, Stmt, Type};

use super::accesses::Body;
use super::shape::{Reduced, defined_roots, find_use, follow_method_result, reduced_use, resource_of};
use crate::context::{Context, Resource};
use typeshade_analysis::accumulation::Combine;
use typeshade_analysis::effects::{FunctionEffects, Special, Use, UseKind};
use typeshade_analysis::kernel::{Dialect, KernelLoop, Proof, Reads, Role, WriteForm};
use typeshade_analysis::stages::stages_of;

/// Why a function whose loops are proved stays on the CPU.
pub struct Missing {
    pub reason: String,
    pub at: Span,
    pub help: &'static str,
}

pub type Check = Result<(), Missing>;

pub fn missing(at: Span, reason: impl Into<String>, help: &'static str) -> Check {
    Err(Missing { reason: reason.into(), at, help })
}

/// For a function that has no TS8070.
pub fn check(context: &Context<'_>, effects: &FunctionEffects, kernel: &Dialect) -> Check {
    Form { context, kernel }.check(effects)
}

/// What no kernel call can give a GPU. `runs_on_device` tells whether a pass would see a module variable.
pub fn reach(context: &Context<'_>, effects: &FunctionEffects, runs_on_device: &dyn Fn(Root) -> bool) -> Check {
    for used in &effects.globals {
        let global = &context.module[used.id];
        let name = &global.display_name;
        if global.slot().is_some() || global.kind == GlobalKind::Workgroup {
            let what = if global.slot().is_some() { "the binding" } else { "the workgroup memory" };
            let reason = format!("it uses {what} `{name}`, and a kernel call binds only its arguments");
            return missing(used.site.via, reason, "take the value as a parameter");
        }
        // The host would write its own copy, and the invocations read theirs.
        if used.is_written && runs_on_device(Root::Global(used.id)) {
            let reason = format!("it writes the module variable `{name}`, of which each invocation has its own");
            return missing(used.site.via, reason, "keep the value in a local variable, and pass it to the helpers");
        }
    }
    let Some((special, site)) = effects.reaches(|it| !stages_of(it).contains(&Stage::Compute)) else { return Ok(()) };
    let name = if let Special::Builtin(builtin) = special { builtin.name() } else { "discard" };
    let reason = format!("it reaches `{name}`, which only a fragment entry has");
    missing(site.via, reason, "move that work to a fragment entry")
}

struct Form<'c, 'a> {
    context: &'c Context<'a>,
    kernel: &'c Dialect,
}

impl<'c, 'a> Form<'c, 'a> {
    fn check(&self, effects: &FunctionEffects) -> Check {
        self.parameters()?;
        reach(self.context, effects, &|variable| self.runs_on_device(variable))?;
        self.result()?;
        self.textures()?;
        self.statements_between_loops()?;
        self.collections()?;
        for (looped, proof) in self.loops() {
            self.scatters(looped, proof)?;
            self.pushes(proof)?;
            if looped.has_device_range {
                self.device_range(looped, proof)?;
            }
        }
        Ok(())
    }

    fn loops(&self) -> impl Iterator<Item = (&'c KernelLoop, &'c Proof)> + use<'c> {
        self.kernel.loops.iter().filter_map(|looped| Some((looped, looped.proof()?)))
    }

    fn statements(&self) -> impl Iterator<Item = (&'a Stmt, Role)> + use<'a, 'c> {
        self.context.function.body.iter().zip(self.kernel.roles.iter().copied())
    }

    /// The parts of a statement that run outside any iteration.
    fn outside(&self, stmt: &'a Stmt, role: Role) -> impl Iterator<Item = Node<'a>> + use<'a> {
        let header = match role {
            Role::Loop(index) => Some(self.kernel.loops[index].code(self.context.function)),
            _ => None,
        };
        let whole = header.is_none().then_some(Node::Stmt(stmt));
        let parts = header.into_iter();
        parts.flat_map(|it| it.init.iter().map(Node::Stmt).chain(it.condition.iter().map(Node::Expr))).chain(whole)
    }

    fn parameters(&self) -> Check {
        let function = self.context.function;
        let mut params = function.params.iter().map(|param| &function[param.local]);
        let Some(param) = params.find(|param| param.ty.contains(&|ty| ty.scalar() == Some(Scalar::Bool))) else {
            return Ok(());
        };
        let verb = if param.ty == Type::BOOL { "is" } else { "holds" };
        let reason = format!("`{}` {verb} a `bool`, which no GPU buffer can carry", param.name);
        missing(param.origin, reason, "pass a `u32`, and compare it with 0")
    }

    fn runs_on_device(&self, variable: Root) -> bool {
        self.statements().any(|(stmt, role)| match role {
            Role::Loop(index) if self.kernel.loops[index].has_device_range => true,
            Role::Loop(_) => find_use(self.context, Node::Stmt(stmt), |used| used.root == variable).is_some(),
            _ => role == Role::Store,
        })
    }

    fn element_read(&self, used: &Use<'_>) -> Option<LocalId> {
        let (array, resource) = resource_of(self.context, used)?;
        (resource == Resource::Array && used.kind == UseKind::Read).then_some(array)
    }

    fn result(&self) -> Check {
        if self.kernel.roles.last() != Some(&Role::Return) {
            return Ok(());
        }
        // Each variable that holds something of an element, with the read of that element.
        let mut carriers: Vec<(Root, LocalId, Span)> = Vec::new();
        for (stmt, role) in self.statements().filter(|(_, role)| !matches!(role, Role::Loop(_))) {
            let source = |used: &Use<'_>| match self.element_read(used) {
                Some(array) => Some((array, used.site.via)),
                None if used.kind != UseKind::Read => None,
                None => carriers.iter().find(|(root, ..)| *root == used.root).map(|&(_, array, at)| (array, at)),
            };
            let used = find_use(self.context, Node::Stmt(stmt), |used| source(used).is_some());
            let Some((array, at)) = used.as_ref().and_then(source) else { continue };
            if role == Role::Return {
                let name = self.context.name(array);
                let reason = format!("its result needs an element of `{name}`, which the host does not hold");
                return missing(at, reason, "let the host read the element, or store the result into an array");
            }
            carriers.extend(defined_roots(self.context, stmt).into_iter().map(|root| (root, array, at)));
        }
        Ok(())
    }

    fn textures(&self) -> Check {
        let texture = |used: &Use<'_>| resource_of(self.context, used).filter(|(_, kind)| *kind == Resource::Texture);
        let mut nodes = self.statements().flat_map(|(stmt, role)| self.outside(stmt, role));
        let Some(used) = nodes.find_map(|node| find_use(self.context, node, |used| texture(used).is_some())) else {
            return Ok(());
        };
        let name = self.context.root_name(used.root);
        let reason = format!("it uses the texture `{name}` outside an iteration, where only the host runs");
        missing(used.site.via, reason, "take the size or the texel as a parameter, or read it inside the loop")
    }

    fn statements_between_loops(&self) -> Check {
        let last_loop = self.kernel.loops.last().map_or(0, |looped| looped.statement);
        let mut reduced: Vec<Reduced> = Vec::new();
        for (stmt, role) in self.statements().take(last_loop) {
            if let Role::Loop(index) = role {
                let looped = &self.kernel.loops[index];
                let reductions = looped.proof().into_iter().flat_map(|proof| &proof.reductions);
                reduced.extend(reductions.map(|it| Reduced { variable: it.variable, header: looped.header }));
            } else if !follow_method_result(self.context, stmt, &mut reduced)
                && let Some((earlier, at)) = reduced_use(self.context, stmt, &reduced)
            {
                let name = self.context.variable(earlier.variable);
                let reason = format!("a statement between its loops uses {name}, which an earlier loop reduces");
                return missing(at, reason, "move the statement below the last loop, or split the function in two");
            }
        }
        Ok(())
    }

    fn scatters(&self, looped: &KernelLoop, proof: &Proof) -> Check {
        for (array, write) in proof.writes() {
            let WriteForm::Scatter(combine) = write.form else { continue };
            let name = self.context.name(array);
            if combine == Combine::Multiply {
                let reason = format!("it scatters into `{name}` with `*`, and no atomic multiplies");
                return missing(
                    write.at,
                    reason,
                    "loop over the elements of the result, and multiply in an inner loop",
                );
            }
            if !matches!(self.context.function[array].ty.element(), Some(Type::I32 | Type::U32)) {
                let reason = format!("it scatters into a part of an element of `{name}`, and an atomic is a whole one");
                return missing(write.at, reason, "keep that part in an `array<u32>` or an `array<i32>` of its own");
            }
            let last_loop = self.kernel.loops.last().map_or(0, |last| last.statement);
            for (position, (stmt, role)) in self.statements().enumerate() {
                let touches = |used: &Use<'_>| used.root == Root::Local(array) && used.kind != UseKind::Measure;
                let other = self.kernel.loop_at(position).and_then(KernelLoop::proof).and_then(|it| it.array(array));
                let scatters_too = matches!(other.and_then(|it| it.write.as_ref()),
                    Some(write) if matches!(write.form, WriteForm::Scatter(_)));
                let is_exempt =
                    position == looped.statement || scatters_too || (role == Role::Value && position < last_loop);
                if let Some(used) = find_use(self.context, Node::Stmt(stmt), touches).filter(|_| !is_exempt) {
                    let verb = if used.kind == UseKind::Read { "read" } else { "written" };
                    let reason =
                        format!("a loop scatters into `{name}` by atomics, and elsewhere it is {verb} plainly");
                    return missing(used.site.via, reason, "give the scatter a function of its own");
                }
            }
        }
        Ok(())
    }

    /// The arrays that the loop pushes to and the collections that it adds to.
    fn appends(proof: &Proof) -> impl Iterator<Item = (LocalId, Span)> {
        let pushes = proof.writes().filter(|(_, write)| write.form == WriteForm::Push);
        let adds = proof.collections.iter().filter_map(|it| Some((it.collection, it.add?)));
        pushes.map(|(array, write)| (array, write.at)).chain(adds)
    }

    fn append_phrase(&self, target: LocalId) -> String {
        let verb = if self.context.resource(target) == Some(Resource::Array) { "pushes" } else { "adds" };
        format!("{verb} to `{}`", self.context.name(target))
    }

    /// The first reduction or texture store.
    fn reduction_or_texel(&self, proof: &Proof) -> Option<(String, Span)> {
        let context = self.context;
        let reduction =
            proof.reductions.first().map(|it| (format!("reduces {}", context.variable(it.variable)), it.at));
        reduction.or_else(|| {
            let (texture, at) = proof.textures.iter().find_map(|it| Some((it.texture, it.store.as_ref()?.1)))?;
            Some((format!("stores into `{}`", context.name(texture)), at))
        })
    }

    /// A loop that appends runs twice, first only to count.
    fn pushes(&self, proof: &Proof) -> Check {
        let mut appends = Self::appends(proof);
        let Some((target, _)) = appends.next() else { return Ok(()) };
        let second = appends.next().map(|(second, at)| (self.append_phrase(second), at));
        let other = second.or_else(|| self.reduction_or_texel(proof)).or_else(|| {
            proof.arrays.iter().find_map(|used| {
                let (write, name) = (used.write.as_ref()?, self.context.name(used.array));
                match write.form {
                    WriteForm::Scatter(_) => Some((format!("scatters into `{name}`"), write.at)),
                    _ => (used.reads != Reads::Never).then(|| (format!("both reads and writes `{name}`"), write.at)),
                }
            })
        });
        let Some((phrase, at)) = other else { return Ok(()) };
        let reason = format!("a loop that {} also {phrase}", self.append_phrase(target));
        missing(at, reason, "split the loop in two, one for each job")
    }

    fn collections(&self) -> Check {
        let function = self.context.function;
        let params = function.params.iter().map(|param| param.local);
        for collection in params.filter(|&it| self.context.resource(it) == Some(Resource::Collection)) {
            let name = self.context.name(collection);
            let (mut is_added_to, mut is_read) = (false, false);
            for (looped, proof) in self.loops() {
                if looped.has_device_range {
                    let reason = format!("it takes the collection `{name}`, and a loop's range comes from an array");
                    return missing(looped.header, reason, "take the values that the range needs as parameters");
                }
                let Some(used) = proof.collections.iter().find(|it| it.collection == collection) else { continue };
                let Some(add) = used.add else {
                    is_read = true;
                    continue;
                };
                if is_added_to || is_read {
                    let earlier = if is_added_to { "adds to" } else { "reads" };
                    let reason = format!("a loop adds to `{name}` after another loop that {earlier} it");
                    return missing(add, reason, "give this loop a function of its own");
                }
                is_added_to = true;
                let body = Body::of(self.context, looped.code(function));
                if let Some(inner) = body.writes(collection).find(|add| add.is_in_inner_loop) {
                    let reason =
                        format!("it adds to `{name}` in an inner loop, so the number of adds has no known limit");
                    return missing(inner.at, reason, "flatten the two loops into one, with an iteration for each add");
                }
            }
            if let Some((store, _)) = self.statements().find(|(_, role)| *role == Role::Store) {
                let reason = format!("it takes the collection `{name}`, and stores into an array after its loops");
                return missing(store.origin, reason, "return the value, or give the store a function of its own");
            }
        }
        Ok(())
    }

    fn device_range(&self, looped: &KernelLoop, proof: &Proof) -> Check {
        let context = self.context;
        let append = Self::appends(proof).next().map(|(target, at)| (self.append_phrase(target), at));
        let other = append.or_else(|| self.reduction_or_texel(proof)).or_else(|| {
            proof.writes().find_map(|(array, write)| {
                let name = context.name(array);
                if write.is_by_call {
                    return Some((format!("writes `{name}` through a call"), write.at));
                }
                let earlier = self.statements().take(looped.statement + 1).enumerate();
                let mut nodes = earlier
                    .filter(|(position, (_, role))| *role == Role::Value || *position == looped.statement)
                    .flat_map(|(_, (stmt, role))| self.outside(stmt, role));
                let reads = |node| find_use(context, node, |used| self.element_read(used) == Some(array)).is_some();
                nodes.any(reads).then(|| (format!("writes `{name}`, which is read before it"), write.at))
            })
        });
        let Some((phrase, at)) = other else { return Ok(()) };
        let reason = format!("a loop that follows a read of an element, or of a pushed length, {phrase}");
        missing(at, reason, "take that value as a parameter, so that the host knows the loop's range")
    }
}
