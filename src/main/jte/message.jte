@param io.connecta.console.Shell shell
@param String title
@param String text
@param Boolean failed
@template.frame(shell = shell, title = title, content = @`
  <section class="card solo stack">
    <span class="seal ${failed ? "bad" : "good"}" aria-hidden="true">${failed ? "!" : "✓"}</span>
    <h1>${title}</h1>
    <p class="muted">${text}</p>
    <a class="button" href="${shell.home()}/">Go to ${shell.branding().productName()}</a>
  </section>
`)
