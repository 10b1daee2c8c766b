-- Builds through the server, which sees unsaved text.
local server = require("typeshade.server")

local M = {}

local TARGETS = { "wgsl", "glsl", "reflect", "js", "spirv", "msl", "hlsl" }
local QUICKFIX_TITLE = "TypeshadeBuild"

---@class typeshade.BuildError
---@field location lsp.Location
---@field message string

---@param count integer
---@param noun string
---@return string
local function counted(count, noun)
  return ("%d %s%s"):format(count, noun, count == 1 and "" or "s")
end

---Replaces the list of the last build, and leaves any other quickfix list alone.
---@param errors typeshade.BuildError[]
---@param client vim.lsp.Client
local function list_errors(errors, client)
  local is_ours = vim.fn.getqflist({ title = true }).title == QUICKFIX_TITLE
  if #errors == 0 and not is_ours then
    return
  end
  local items = vim.tbl_map(function(failure)
    local item = vim.lsp.util.locations_to_items({ failure.location }, client.offset_encoding)[1]
    return vim.tbl_extend("force", item, { text = failure.message, type = "E" })
  end, errors)
  vim.fn.setqflist({}, is_ours and "r" or " ", { title = QUICKFIX_TITLE, items = items })
  local window = vim.api.nvim_get_current_win()
  vim.cmd("botright cwindow")
  if vim.api.nvim_win_is_valid(window) then
    vim.api.nvim_set_current_win(window)
  end
end

---@param written string[]
---@param folder string
---@return string
local function describe_written(written, folder)
  if #written == 0 then
    return "wrote nothing"
  elseif #written == 1 then
    return "wrote " .. vim.fn.fnamemodify(written[1], ":~:.")
  end
  return ("wrote %d files to %s"):format(#written, vim.fn.fnamemodify(folder, ":~:."))
end

---@param buffer integer
---@param arguments string[] the target and the folder, both optional
---@param scope "file" | "workspace"
function M.run(buffer, arguments, scope)
  if #arguments > 2 then
    server.notify("usage: :TypeshadeBuild[!] [target] [folder]")
    return
  end
  local folder = vim.fs.abspath(vim.fs.normalize(arguments[2] or "dist/shaders", { expand_env = false }))
  local uri = scope == "file" and vim.uri_from_bufnr(buffer) or nil
  local argument = { uri = uri, target = arguments[1] or "wgsl", outDir = folder }
  local params = { command = "typeshade.build", arguments = { argument } }
  server.request(buffer, "workspace/executeCommand", params, function(result, client)
    list_errors(result.errors, client)
    local written = describe_written(result.written, folder)
    if #result.errors == 0 then
      server.notify(written, vim.log.levels.INFO)
    else
      server.notify(("%s; %s"):format(counted(#result.errors, "error"), written), vim.log.levels.WARN)
    end
  end)
end

---@param lead string the argument so far
---@param line string the command line up to the cursor
---@return string[]
function M.complete(lead, line)
  if line:find("Typeshade%a*!?%s+%S+%s") then
    return vim.fn.getcompletion(lead, "dir")
  end
  return vim.tbl_filter(function(target)
    return vim.startswith(target, lead)
  end, TARGETS)
end

return M
