-- A floating table of where each exported function runs, and why not elsewhere.
local server = require("typeshade.server")

local M = {}

---@class typeshade.FunctionTiers
---@field name string
---@field kind string
---@field tiers table<string, { runs: boolean, reason: string? }>

---@alias typeshade.Line [string, string?][] pieces of text, each with its highlight group

local TIERS = {
  { key = "webgpu", title = "WebGPU" },
  { key = "webgl2", title = "WebGL2" },
  { key = "cpu", title = "CPU" },
}

local namespace = vim.api.nvim_create_namespace("typeshade.tiers")

---@param functions typeshade.FunctionTiers[]
---@return typeshade.Line[]
local function describe(functions)
  local name_width = 0
  for _, entry in ipairs(functions) do
    name_width = math.max(name_width, vim.fn.strdisplaywidth(entry.name))
  end
  local lines = {}
  for _, entry in ipairs(functions) do
    local name = entry.name .. (" "):rep(name_width - vim.fn.strdisplaywidth(entry.name))
    local row = { { name, "Function" }, { ("  %-8s"):format(entry.kind), "Comment" } }
    table.insert(lines, row)
    for _, tier in ipairs(TIERS) do
      local verdict = entry.tiers[tier.key]
      if verdict.runs then
        table.insert(row, { ("  %s ✓"):format(tier.title), "TypeshadeRuns" })
      else
        table.insert(row, { ("  %s ✗"):format(tier.title), "TypeshadeRefused" })
        table.insert(lines, { { ("  %s: "):format(tier.title), "Comment" }, { (verdict.reason:gsub("%s+", " ")) } })
      end
    end
  end
  return lines
end

---@param lines typeshade.Line[]
---@param title string
local function open_float(lines, title)
  local texts, marks = {}, {}
  for row, line in ipairs(lines) do
    texts[row] = ""
    for _, piece in ipairs(line) do
      local start = #texts[row]
      texts[row] = texts[row] .. piece[1]
      table.insert(marks, { row = row - 1, start = start, options = { end_col = #texts[row], hl_group = piece[2] } })
    end
  end
  local options = { border = "rounded", title = title, max_width = 100, focus_id = "typeshade.tiers" }
  local buffer, window = vim.lsp.util.open_floating_preview(texts, "", options)
  -- A second call enters the open window, which has its marks.
  if window == vim.api.nvim_get_current_win() then
    return
  end
  vim.wo[window].linebreak = true
  vim.wo[window].breakindent = true
  vim.wo[window].breakindentopt = "shift:2"
  local height = vim.api.nvim_win_text_height(window, {}).all
  vim.api.nvim_win_set_height(window, math.min(height, vim.o.lines - 4))
  for _, mark in ipairs(marks) do
    vim.api.nvim_buf_set_extmark(buffer, namespace, mark.row, mark.start, mark.options)
  end
end

---@param buffer integer
---@param name string? only this function
function M.show(buffer, name)
  local params = { textDocument = vim.lsp.util.make_text_document_params(buffer) }
  server.request(buffer, "typeshade/tiers", params, function(result)
    local functions = vim.tbl_filter(function(entry)
      return not name or entry.name == name
    end, result and result.functions or {})
    if #functions == 0 then
      server.notify("this shader has no exported function or entry that compiles", vim.log.levels.INFO)
    else
      open_float(describe(functions), result.stale and " Tiers (stale: the shader has errors) " or " Tiers ")
    end
  end)
end

return M
