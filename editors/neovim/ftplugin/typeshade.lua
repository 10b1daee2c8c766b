if vim.b.did_ftplugin then
  return
end
vim.cmd("runtime! ftplugin/typescript.vim ftplugin/typescript.lua")

if require("typeshade.highlight").start_treesitter(vim.api.nvim_get_current_buf(), "typescript") then
  vim.b.undo_ftplugin = (vim.b.undo_ftplugin or "") .. "\ncall v:lua.vim.treesitter.stop()"
end
