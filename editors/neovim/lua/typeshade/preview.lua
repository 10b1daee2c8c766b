-- Draws a fragment entry to a PNG, and opens that with the system's viewer.
local server = require("typeshade.server")

local M = {}

---@param buffer integer
---@param entry string
---@param on_drawn fun(path: string)
local function render(buffer, entry, on_drawn)
  local argument = { uri = vim.uri_from_bufnr(buffer), export = entry }
  local params = { command = "typeshade.render", arguments = { argument } }
  server.request(buffer, "workspace/executeCommand", params, function(result)
    on_drawn(result.path)
  end)
end

---An entry keeps its path, so a viewer that watches the file follows each write of the shader.
---@param buffer integer
---@param entry string
local function show(buffer, entry)
  render(buffer, entry, function(path)
    local _, failure = vim.ui.open(path)
    server.notify(("drew %s to %s"):format(entry, path), failure and vim.log.levels.WARN or vim.log.levels.INFO)
    vim.api.nvim_create_autocmd("BufWritePost", {
      group = vim.api.nvim_create_augroup("typeshade.preview." .. buffer, {}),
      buffer = buffer,
      callback = function()
        render(buffer, entry, function() end)
      end,
    })
  end)
end

---@param buffer integer
---@param entry string? by default, the fragment entry at or above the cursor
function M.open(buffer, entry)
  if entry then
    return show(buffer, entry)
  end
  local line = vim.api.nvim_win_get_cursor(0)[1] - 1
  server.request(buffer, "typeshade/tiers", { textDocument = { uri = vim.uri_from_bufnr(buffer) } }, function(tiers)
    local chosen
    for _, candidate in ipairs(tiers and tiers.functions or {}) do
      if candidate.kind == "fragment" and (not chosen or candidate.range.start.line <= line) then
        chosen = candidate.name
      end
    end
    if chosen then
      show(buffer, chosen)
    else
      server.notify("this shader has errors, or no fragment entry")
    end
  end)
end

return M
