-- :TypeshadePreview, nvim-dap, and a project's own binary.
local FLAT = [[
"use typeshade";
@fragment
export function flat(): vec4 {
  return vec4(1, 0, 0, 1);
}]]

return function(test)
  test("a preview opens a picture, which follows each write", function(editor)
    editor:write("flat.shade.ts", FLAT)
    editor:call(function()
      vim.ui.open = function(path) ---@diagnostic disable-line: duplicate-set-field
        vim.g.opened = path
      end
    end)
    editor:run("edit flat.shade.ts | TypeshadePreview")
    editor:is_told("drew flat to ")
    local path = editor:eval("g:opened")
    local first = vim.fn.readblob(path)
    assert(first:sub(2, 4) == "PNG")
    editor:run("4substitute/1, 0, 0/0, 1, 0/ | write")
    editor:wait("another picture", function()
      return vim.fn.readblob(path) ~= first
    end)
    editor:run("edit peak.shade.ts | TypeshadePreview")
    editor:is_told("no fragment entry")
  end)

  test("with nvim-dap, a lens starts the adapter on the saved text", function(editor)
    editor:call(function()
      local dap = { adapters = {}, configurations = {} }
      function dap.run(configuration)
        dap.adapters[configuration.type](function(adapter)
          vim.g.started = { adapter.command, adapter.args[1], configuration.export, vim.bo.modified }
        end)
      end
      package.loaded.dap = dap
    end)
    editor:run("edit loudness.shade.ts | $put ='// changed' | 3")
    editor:sees("Debug")
    editor:will_choose("Debug")
    editor:run("lua vim.lsp.codelens.run()")
    editor:reaches("get(g:, 'started', [])", { "typeshade", "dap", "loudness", false })
    assert(editor:eval([[luaeval("require('dap').configurations.typeshade[1].request")]]) == "launch")
  end)

  for _, is_trusted in ipairs({ true, false }) do
    test(
      "a project's binary runs " .. (is_trusted and "once it is trusted" or "only if it is trusted"),
      function(editor)
        local processor = vim.uv.os_uname().machine == "x86_64" and "x64" or "arm64"
        local folder = ("%s/node_modules/@typeshade/linux-%s"):format(editor.folder, processor)
        vim.fn.mkdir(folder, "p")
        vim.fn.mkdir(editor.folder .. "/node_modules/typeshade")
        editor:write("node_modules/typeshade/package.json", "{}")
        assert(vim.uv.fs_symlink(vim.fn.exepath("typeshade"), folder .. "/typeshade"))
        local manifest = vim.fn.bufadd(editor.folder .. "/node_modules/typeshade/package.json")
        vim.fn.bufload(manifest)
        assert(vim.secure.trust({ action = is_trusted and "allow" or "deny", bufnr = manifest }))
        editor:run("edit peak.shade.ts")
        editor:has_servers({ "typeshade" })
        local program = editor:eval([[luaeval("vim.lsp.get_clients()[1].config.cmd[1]")]])
        assert(program == (is_trusted and folder .. "/typeshade" or "typeshade"), program)
      end
    )
  end
end
