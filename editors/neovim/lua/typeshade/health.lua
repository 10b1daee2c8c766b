-- :checkhealth typeshade
local server = require("typeshade.server")

local health = vim.health
local M = {}

local TYPESCRIPT_SERVERS = { "ts_ls", "tsgo", "vtsls", "denols", "typescript-tools" }

local function check_program()
  local program = server.program()
  if not program then
    health.info("`cmd` is a function, so the program is not checked")
  elseif server.missing() then
    health.error(("cannot find `%s`"):format(program), "Put it on PATH, or give its path: :help typeshade-server")
  else
    local path = vim.fn.exepath(program)
    local started, outcome = pcall(function()
      return vim.system({ path, "--version" }, { text = true }):wait(30000)
    end)
    if started and outcome.code == 0 then
      health.ok(("%s, at %s"):format(vim.trim(outcome.stdout), path))
    else
      local why = started and outcome.stderr or tostring(outcome)
      health.error(("`%s --version` failed: %s"):format(path, why), "Install a build for this system")
    end
  end
end

---@param buffer integer
local function check_shader(buffer)
  local name = vim.fn.fnamemodify(vim.api.nvim_buf_get_name(buffer), ":~:.")
  local client = server.client(buffer)
  if client then
    health.ok(("%s: attached, in %s"):format(name, client.root_dir or "no workspace folder"))
  else
    health.error(name .. ": the server is not attached", {
      "Run :edit in that buffer to start it",
      "Read its log: " .. vim.lsp.log.get_filename(),
    })
  end
  for _, other in ipairs(vim.lsp.get_clients({ bufnr = buffer })) do
    if vim.list_contains(TYPESCRIPT_SERVERS, other.name) then
      local message = ("%s: %s is attached too, and reports false errors"):format(name, other.name)
      health.warn(message, "Take `typeshade` out of its `filetypes`")
    end
  end
end

function M.check()
  health.start("Server")
  if vim.fn.has("nvim-0.11") == 0 then
    health.error("the plugin needs Neovim 0.11 or later")
    return
  end
  check_program()

  health.start("Shaders")
  local shaders = vim.tbl_filter(function(buffer)
    return vim.api.nvim_buf_is_loaded(buffer) and vim.bo[buffer].filetype == "typeshade"
  end, vim.api.nvim_list_bufs())
  vim.iter(shaders):each(check_shader)
  if #shaders == 0 then
    health.info("no shader is open")
  end

  health.start("Highlighting")
  for _, language in ipairs({ "typescript", "wgsl" }) do
    local has_treesitter = require("typeshade.highlight").has_treesitter(language)
    health.ok(("%s: %s"):format(language, has_treesitter and "Tree-sitter" or "a syntax file"))
  end
end

return M
