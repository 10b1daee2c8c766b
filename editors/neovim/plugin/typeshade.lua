if vim.g.loaded_typeshade then
  return
end
vim.g.loaded_typeshade = true

if vim.fn.has("nvim-0.11") == 0 then
  vim.notify("typeshade: the plugin needs Neovim 0.11 or later", vim.log.levels.ERROR)
  return
end

vim.treesitter.language.register("typescript", "typeshade")

local group = vim.api.nvim_create_augroup("typeshade", {})

-- It comes before the autocommand with which `vim.lsp.enable` starts the server.
vim.api.nvim_create_autocmd("FileType", {
  group = group,
  pattern = "typeshade",
  callback = function(event)
    require("typeshade.project").choose_program(event.buf)
    require("typeshade.server").warn_if_missing()
    require("typeshade.debugger").register()
  end,
})

vim.lsp.enable("typeshade")

local command = vim.api.nvim_create_user_command

for name, target in pairs({ Wgsl = "wgsl", Glsl = "glsl", Reflection = "reflect" }) do
  command("Typeshade" .. name, function(call)
    require("typeshade.code_view").open(vim.api.nvim_get_current_buf(), target, call.smods)
  end, { bar = true, desc = "Show the shader's generated code in a live split" })
end

command("TypeshadeTiers", function()
  require("typeshade.tiers").show(vim.api.nvim_get_current_buf())
end, { bar = true, desc = "Show where each exported function runs" })

command("TypeshadePreview", function(call)
  require("typeshade.preview").open(vim.api.nvim_get_current_buf(), call.fargs[1])
end, { bar = true, nargs = "?", desc = "Draw a fragment entry, and open the picture" })

command("TypeshadeBuild", function(call)
  require("typeshade.build").run(vim.api.nvim_get_current_buf(), call.fargs, call.bang and "workspace" or "file")
end, {
  bang = true,
  bar = true,
  nargs = "*",
  complete = function(lead, line, column)
    return require("typeshade.build").complete(lead, line:sub(1, column))
  end,
  desc = "Build the shader, or with ! the workspace",
})

for name, link in pairs({
  TypeshadeMapped = "CursorLine",
  TypeshadeStale = "DiagnosticWarn",
  TypeshadeRuns = "DiagnosticOk",
  TypeshadeRefused = "DiagnosticWarn",
}) do
  vim.api.nvim_set_hl(0, name, { link = link, default = true })
end

vim.api.nvim_create_autocmd("LspAttach", {
  group = group,
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if client and client.name == "typeshade" then
      require("typeshade.annotations").enable(event.buf)
    end
  end,
})

vim.api.nvim_create_autocmd("BufWritePost", {
  group = group,
  pattern = { "*.ts", "package.json", "[tj]sconfig*.json", "typeshade.toml" },
  nested = true,
  callback = function(event)
    require("typeshade.directive").update_filetype(event.buf)
    require("typeshade.server").report_write(event.match)
  end,
})
