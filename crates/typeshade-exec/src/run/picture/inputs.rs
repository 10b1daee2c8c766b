//! The bindings of a picture: what they hold unless the caller says otherwise, and what a preview lets one change.

use std::sync::Arc;

use serde::Serialize;
use serde_json::{Map, Value as Json};
use smol_str::SmolStr;
use ts_rs::TS;
use typeshade_analysis::Analysis;
use typeshade_analysis::scene::Scene;
use typeshade_codegen::js;
use typeshade_ir::value::{Texture, Value, Vector};
use typeshade_ir::{
    Export, ExportKind, Global, GlobalId, GlobalKind, HostShape, Literal, Module, OrderedMap, OrderedSet, Scalar,
    TextureClass, Type,
};

use super::{Frame, Topology};
use crate::json;
use crate::run::call::{unknown, usage};
use crate::run::{Request, RunError};

/// The checker has this many texels across, in squares of an eighth of that.
const CHECKER_SIZE: u32 = 256;

/// The uniforms that are filled by their name.
const FILLED: [&str; 5] = ["time", "timeDelta", "frame", "resolution", "mouse"];

/// All that an editor needs to draw an entry with the runtime.
#[derive(Serialize, TS)]
pub struct Preview {
    /// As `build --target js` gives it. It exports `fragment`, and `vertex` if the picture has one of its own.
    pub module: String,
    pub vertices: u32,
    #[ts(type = "'triangle-list' | 'triangle-strip'")]
    pub topology: Topology,
    pub bindings: Vec<Binding>,
    pub controls: Vec<Control>,
}

#[derive(Serialize, TS)]
pub struct Binding {
    pub name: SmolStr,
    #[ts(type = "'uniform' | 'storage' | 'texture' | 'sampler'")]
    pub kind: &'static str,
    /// As `run` takes it. A texture has none.
    #[ts(type = "unknown")]
    pub value: Json,
    /// For storage that a host gives as a typed array.
    #[ts(type = "'i32' | 'u32' | 'f32' | 'f64' | null")]
    pub packed: Option<Scalar>,
}

/// A number or a vector in a uniform, or an override.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Control {
    /// The name of the binding or the override, and then those of the fields.
    pub path: Vec<SmolStr>,
    #[ts(type = "'bool' | 'i32' | 'u32' | 'f32' | 'f64'")]
    pub scalar: Scalar,
    /// One for each component.
    pub value: Vec<f64>,
    pub is_override: bool,
    /// Whether its name is one that the editor fills.
    pub is_filled: bool,
}

fn reached(analysis: &Analysis, scene: Scene<'_>) -> OrderedSet<GlobalId> {
    scene.entries().flat_map(|entry| &analysis.effects[entry.function].globals).map(|used| used.id).collect()
}

/// The value of each binding that the scene reaches. An object that the request gives may leave fields out.
pub fn read(
    analysis: &Analysis,
    scene: Scene<'_>,
    request: &Request,
    size: [u32; 2],
) -> Result<OrderedMap<GlobalId, Value>, RunError> {
    let module = &analysis.module;
    let mut given: Map<String, Json> = request.args.clone();
    for (name, text) in &request.unread_args {
        given.insert(name.clone(), serde_json::from_str(text.get()).map_err(|it| usage(format!("`{name}`: {it}")))?);
    }
    let names = || module.globals.values().filter(|it| it.slot().is_some()).map(|it| it.name.as_str());
    if let Some(name) = given.keys().find(|name| !names().any(|it| it == *name)) {
        return Err(unknown(&format!("`{}`", request.export), "binding", name, names()));
    }
    let value = |id: GlobalId| {
        let (global, plain) = (&module[id], &HostShape::Plain);
        let Some(given) = given.get(global.name.as_str()) else { return Ok((id, default(global, size))) };
        let merged = match global.kind {
            GlobalKind::Uniform(_) => merge(json::to_json(&default(global, size), &global.ty, plain), given),
            _ => given.clone(),
        };
        Ok((id, json::from_json(&global.name, &merged, &global.ty, plain).map_err(|it| usage(it.to_string()))?))
    };
    reached(analysis, scene).into_iter().filter(|&id| module[id].slot().is_some()).map(value).collect()
}

fn merge(default: Json, given: &Json) -> Json {
    let (Json::Object(mut fields), Json::Object(changes)) = (default, given) else { return given.clone() };
    for (name, change) in changes {
        let field = fields.entry(name).or_insert(Json::Null);
        *field = merge(field.take(), change);
    }
    fields.into()
}

fn default(global: &Global, size: [u32; 2]) -> Value {
    match (&global.kind, &global.ty) {
        (GlobalKind::Uniform(_), ty) => uniform(&global.name, ty, size),
        (_, Type::Texture(texture)) if texture.class == TextureClass::Sampled(Scalar::F32) => checker(),
        (_, ty) => json::sample(ty, &HostShape::Plain),
    }
}

/// Time stands at its start. Other numbers are 1, so that a factor hides nothing and a divisor makes no NaN.
fn uniform(name: &str, ty: &Type, size: [u32; 2]) -> Value {
    let component = |at: u8| match name {
        "resolution" => size.get(usize::from(at)).map_or(1.0, |&extent| f64::from(extent)),
        _ if FILLED.contains(&name) => 0.0,
        _ => 1.0,
    };
    match *ty {
        Type::Scalar(scalar) => Literal::of(scalar, component(0)).into(),
        Type::Vector(scalar, width) => Value::from_components((0..width).map(|at| Literal::of(scalar, component(at)))),
        Type::Matrix { scalar, columns, rows } => {
            Value::composite((0..columns).map(|column| {
                Value::from_components((0..rows).map(|row| Literal::of(scalar, f64::from(row == column))))
            }))
        }
        Type::Struct(ref strukt) => Value::composite(strukt.fields.iter().map(|it| uniform(&it.name, &it.ty, size))),
        _ => json::sample(ty, &HostShape::Plain),
    }
}

fn checker() -> Value {
    let texel = |at: u32| {
        let square = |texel: u32| texel * 8 / CHECKER_SIZE;
        let grey = if (square(at % CHECKER_SIZE) + square(at / CHECKER_SIZE)) % 2 == 0 { 0.8 } else { 0.2 };
        Vector::new([grey, grey, grey, 1.0].map(Literal::F32))
    };
    let texels = (0..CHECKER_SIZE * CHECKER_SIZE).map(texel).collect();
    Value::Texture(Arc::new(Texture { width: CHECKER_SIZE, height: CHECKER_SIZE, texels }))
}

/// `source` is the name of the root file.
pub fn preview(analysis: &Analysis, request: &Request, source: &str) -> Result<Preview, RunError> {
    let frame = Frame::new(analysis, request, [512, 512])?;
    let (vertices, topology) = frame.geometry()?;
    frame.try_the_middle()?;
    let mut controls = Vec::new();
    for id in reached(analysis, frame.scene) {
        let global = &analysis.module[id];
        match global.kind {
            GlobalKind::Uniform(_) => {
                add_controls(vec![global.name.clone()], &global.ty, &frame.bindings[&id], &mut controls)
            }
            GlobalKind::Override(default) => {
                let (path, value) = (vec![global.name.clone()], vec![default.as_f64()]);
                controls.push(Control { path, scalar: default.scalar(), value, is_override: true, is_filled: false });
            }
            _ => {}
        }
    }
    let bindings = frame.bindings.iter().map(|(&id, value)| binding(&analysis.module[id], value)).collect();
    Ok(Preview { module: module(analysis, frame.scene, source), vertices, topology, bindings, controls })
}

fn binding(global: &Global, value: &Value) -> Binding {
    let kind = match (&global.kind, &global.ty) {
        (GlobalKind::Uniform(_), _) => "uniform",
        (GlobalKind::Storage(..), _) => "storage",
        (_, Type::Texture(_)) => "texture",
        _ => "sampler",
    };
    let numbers = match &global.ty {
        Type::Array(array) if global.ty.is_runtime_array() && !matches!(array.element, Type::Matrix { .. }) => {
            array.element.scalar()
        }
        Type::Scalar(scalar) | Type::Atomic(scalar) => Some(*scalar),
        _ => None,
    };
    let value = if kind == "texture" { Json::Null } else { json::to_json(value, &global.ty, &HostShape::Plain) };
    Binding { name: global.name.clone(), kind, value, packed: numbers.filter(|_| kind == "storage") }
}

fn add_controls(path: Vec<SmolStr>, ty: &Type, value: &Value, controls: &mut Vec<Control>) {
    match ty {
        &Type::Scalar(scalar) | &Type::Vector(scalar, _) => {
            let is_filled = path.last().is_some_and(|name| FILLED.contains(&name.as_str()));
            let value = value.components().map(Literal::as_f64).collect();
            controls.push(Control { path, scalar, value, is_override: false, is_filled });
        }
        Type::Struct(strukt) => {
            for (field, value) in strukt.fields.iter().zip(value.parts()) {
                add_controls([&path[..], std::slice::from_ref(&field.name)].concat(), &field.ty, value, controls);
            }
        }
        _ => {}
    }
}

/// It holds the scene alone, so that a keystroke costs no plan of the file's kernel functions.
fn module(analysis: &Analysis, scene: Scene<'_>, source: &str) -> String {
    let exports = scene.entries().map(|entry| Export {
        name: entry.stage.name().into(),
        origin: analysis.module[entry.function].origin,
        kind: ExportKind::Function { id: entry.function, params: Vec::new(), result: HostShape::Plain },
    });
    let module = Module { exports: exports.collect(), ..analysis.module.clone() };
    js::module(&Analysis { module, ..analysis.clone() }, source, false).text
}
