-- A read-only split with a shader's generated code, which updates as the shader or its imports change.
local cursor_link = require("typeshade.cursor_link")
local mappings = require("typeshade.mappings")
local server = require("typeshade.server")

local api = vim.api
local M = {}

---@alias typeshade.Target "wgsl" | "glsl" | "reflect"

---@class typeshade.View
---@field source integer the shader's buffer
---@field buffer integer the generated code's buffer
---@field target typeshade.Target
---@field mappings typeshade.Mapping[]
---@field encoding "utf-8" | "utf-16" | "utf-32"
---@field namespace integer
---@field marked table<integer, true> the buffers with marks in `namespace`
---@field last_request integer counts requests, so that only the newest answer shows

local TARGETS = {
  wgsl = { title = "WGSL", filetype = "wgsl" },
  glsl = { title = "GLSL", filetype = "glsl" },
  reflect = { title = "Reflection", filetype = "json" },
}

---@type table<string, typeshade.View> by source buffer and target
local views = {}

---@param view typeshade.View
---@param warning string?
local function set_title(view, warning)
  local name = vim.fs.basename(api.nvim_buf_get_name(view.source))
  vim.b[view.buffer].typeshade_title = ("%s of %s"):format(
    TARGETS[view.target].title,
    name == "" and "[No Name]" or name
  )
  vim.b[view.buffer].typeshade_warning = warning or ""
  vim.cmd.redrawstatus({ bang = true })
end

---Replaces only the lines that differ, so that the window does not scroll.
---@param buffer integer
---@param text string
local function set_text(buffer, text)
  local old = api.nvim_buf_get_lines(buffer, 0, -1, false)
  local new = vim.split(text:gsub("\n$", ""), "\n")
  local head, tail, shared = 0, 0, math.min(#old, #new)
  while head < shared and old[head + 1] == new[head + 1] do
    head = head + 1
  end
  while head + tail < shared and old[#old - tail] == new[#new - tail] do
    tail = tail + 1
  end
  vim.bo[buffer].modifiable = true
  api.nvim_buf_set_lines(buffer, head, #old - tail, true, vim.list_slice(new, head + 1, #new - tail))
  vim.bo[buffer].modifiable = false
end

---@param view typeshade.View
---@param code { text: string, stale: boolean, mappings: typeshade.Mapping[] }
local function show(view, code)
  set_text(view.buffer, code.text)
  set_title(view, code.stale and "stale: the shader has errors" or nil)
  mappings.respell_uris(code.mappings)
  view.mappings = code.mappings
  cursor_link.follow(view)
end

---@param view typeshade.View
local function refresh(view)
  view.last_request = view.last_request + 1
  local request, client = view.last_request, server.client(view.source)
  if not client then
    set_title(view, "stale: the server is not attached")
    return
  end
  local params = { textDocument = vim.lsp.util.make_text_document_params(view.source), target = view.target }
  ---@diagnostic disable-next-line: param-type-mismatch
  client:request("typeshade/generatedCode", params, function(failure, code)
    if request ~= view.last_request or not api.nvim_buf_is_loaded(view.buffer) then
      return
    end
    view.encoding = client.offset_encoding
    if code then
      show(view, code)
    else
      set_title(view, failure and failure.message or "no code until the shader's errors are fixed")
    end
  end, view.source)
end

---@param view typeshade.View
local function highlight(view)
  local filetype = TARGETS[view.target].filetype
  vim.bo[view.buffer].filetype = filetype
  local has_highlighter = require("typeshade.highlight").start_treesitter(view.buffer, filetype)
  if filetype == "wgsl" and not has_highlighter and not vim.b[view.buffer].current_syntax then
    vim.bo[view.buffer].syntax = "typeshade_wgsl"
  end
end

---@param view typeshade.View
---@param key string
local function watch(view, key)
  local group = api.nvim_create_augroup("typeshade.view." .. key, {})
  local function on(events, buffer, callback)
    api.nvim_create_autocmd(events, { group = group, buffer = buffer, callback = callback, nested = true })
  end
  local refresh_soon = vim.schedule_wrap(function()
    if views[key] == view and api.nvim_buf_is_valid(view.source) then
      refresh(view)
    end
  end)

  -- Whatever the server is told may change the code: an edit of an import, or a saved typeshade.toml.
  on({ "LspNotify", "LspAttach", "LspDetach" }, nil, function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if not client or (client.name == "typeshade" and event.data.method ~= "$/cancelRequest") then
      refresh_soon()
    end
  end)
  on({ "CursorMoved", "CursorMovedI" }, nil, function()
    cursor_link.follow(view)
  end)
  -- :edit empties the buffer.
  on("BufReadCmd", view.buffer, function()
    highlight(view)
    refresh_soon()
  end)
  on("BufWipeout", view.buffer, function()
    views[key] = nil
    cursor_link.clear(view)
    api.nvim_del_augroup_by_id(group)
  end)
  on({ "BufDelete", "BufWipeout" }, view.source, function()
    view.last_request = view.last_request + 1
    vim.schedule(function()
      if api.nvim_buf_is_valid(view.buffer) then
        api.nvim_buf_delete(view.buffer, { force = true })
      end
    end)
  end)
end

---@param source integer
---@param target typeshade.Target
---@param key string
---@return typeshade.View
local function create(source, target, key)
  ---@type typeshade.View
  local view = {
    source = source,
    buffer = api.nvim_create_buf(false, true),
    target = target,
    mappings = {},
    encoding = "utf-8",
    namespace = api.nvim_create_namespace("typeshade.view." .. key),
    marked = {},
    last_request = 0,
  }
  local stem = vim.fs.basename(api.nvim_buf_get_name(source)):gsub("%.ts$", ""):gsub("%.shade$", "")
  api.nvim_buf_set_name(view.buffer, ("typeshade://%d/%s.%s"):format(source, stem, TARGETS[target].filetype))
  vim.bo[view.buffer].bufhidden = "wipe"
  vim.bo[view.buffer].modifiable = false
  vim.bo[view.buffer].undolevels = -1
  vim.keymap.set("n", "q", "<Cmd>close<CR>", { buffer = view.buffer, desc = "Close the generated code" })
  vim.keymap.set("n", "<CR>", function()
    cursor_link.jump_to_source(view)
  end, { buffer = view.buffer, desc = "Go to the source of this line" })
  set_title(view)
  watch(view, key)
  return view
end

---@param view typeshade.View
---@param modifiers vim.api.keyset.cmd.mods
local function split(view, modifiers)
  local origin = api.nvim_get_current_win()
  modifiers.vertical = not modifiers.horizontal
  modifiers.split = (modifiers.split or "") == "" and "belowright" or modifiers.split
  vim.cmd.split({ mods = modifiers })
  api.nvim_win_set_buf(0, view.buffer)
  -- The names are variables, so that a `%` in one is not read as an item.
  vim.wo[0][0].winbar = "%{b:typeshade_title}  %#TypeshadeStale#%{b:typeshade_warning}"
  vim.wo[0][0].wrap = false
  highlight(view)
  if (modifiers.tab or -1) == -1 then
    api.nvim_set_current_win(origin)
  end
end

---Opens the split, unless this tab page shows it already. The cursor stays in the shader.
---@param source integer
---@param target typeshade.Target
---@param modifiers vim.api.keyset.cmd.mods? as in `:horizontal TypeshadeWgsl`
function M.open(source, target, modifiers)
  if not server.client_or_complain(source) then
    return
  end
  local key = source .. "." .. target
  views[key] = views[key] or create(source, target, key)
  if vim.fn.bufwinid(views[key].buffer) == -1 then
    split(views[key], modifiers or {})
  end
  refresh(views[key])
end

return M
