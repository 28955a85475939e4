# Runs every release, records what changed and publishes the site. See docs/maintainers/nightly.md.
name: Nightly

on:
  schedule:
    - cron: "17 2 * * 1-6"
    - cron: "17 2 * * 0" # The weekly audit; ISOLATION names this schedule.
  workflow_dispatch:
    inputs:
      audit:
        description: Run every trial in a fresh process
        type: boolean
        default: false

permissions:
  contents: read

concurrency: nightly

defaults:
  run:
    shell: bash

env:
  GPU: ${{ vars.TFREPRO_GPU == 'true' && '--gpu' || '' }}
  ISOLATION: ${{ (inputs.audit || github.event.schedule == '17 2 * * 0') && 'fresh' || 'auto' }}

jobs:
  plan:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    outputs:
      jobs: ${{ steps.plan.outputs.jobs }}
      date: ${{ steps.plan.outputs.date }}
      surveys: ${{ steps.plan.outputs.surveys }}
      joint-surveys: ${{ steps.plan.outputs.joint-surveys }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: ./.github/actions/install
      - id: plan
        name: Plan
        run: tfrepro ci plan ${GPU:+"$GPU"} >> "$GITHUB_OUTPUT"

  run:
    name: ${{ matrix.name }}
    needs: plan
    strategy:
      fail-fast: false
      matrix:
        include: ${{ fromJSON(needs.plan.outputs.jobs) }}
    runs-on: ${{ matrix.device == 'gpu' && fromJSON('["self-hosted", "linux", "gpu"]') || 'ubuntu-latest' }}
    timeout-minutes: 260
    env:
      JOB: ${{ matrix.name }}
      TF: ${{ matrix.tf }}
      DEVICE: ${{ matrix.device }}
      BACKEND: docker
      # CUDA's libraries count as a script's memory.
      MEMORY: ${{ matrix.device == 'gpu' && '--memory=12288' || '' }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: ./.github/actions/install
      - name: Run
        # Shorter than the job's, so that a slow run still hands in what it has recorded.
        timeout-minutes: 180
        # Status 1 is a changed verdict, which is news and not a failure.
        run: >-
          tfrepro run --tf "$TF" --device "$DEVICE" --backend "$BACKEND" --isolation "$ISOLATION"
          ${MEMORY:+"$MEMORY"} --drop-envs --json > run.json || test $? -eq 1
      - name: Survey
        if: ${{ !cancelled() && matrix.device == 'cpu' }}
        timeout-minutes: 60
        env:
          SURVEYS: ${{ needs.plan.outputs.surveys }}
        run: |
          read -ra surveys <<< "$SURVEYS"
          if [ "$TF" = nightly ]; then
            tfrepro ci upcoming > survey.json
          else
            tfrepro survey "${surveys[@]}" --tf "$TF" --json > survey.json || test $? -eq 1
          fi
      - name: Pack
        if: always()
        run: tfrepro ci pack "$JOB" run.json parts --survey survey.json
      - if: always()
        uses: actions/upload-artifact@v7
        with:
          name: part-${{ matrix.name }}
          path: parts
          overwrite: true
          retention-days: 14

  # One job for all releases, because each loads the files that every other has saved.
  models:
    needs: plan
    runs-on: ubuntu-latest
    timeout-minutes: 320
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: ./.github/actions/install
      - name: Survey
        timeout-minutes: 300
        env:
          JOINT_SURVEYS: ${{ needs.plan.outputs.joint-surveys }}
        run: |
          read -ra surveys <<< "$JOINT_SURVEYS"
          tfrepro survey "${surveys[@]}" --drop-envs --json > survey.json || test $? -eq 1
      - name: Pack
        if: always()
        run: tfrepro ci pack cpu-models survey.json parts
      - if: always()
        uses: actions/upload-artifact@v7
        with:
          name: part-cpu-models
          path: parts
          overwrite: true
          retention-days: 14

  publish:
    needs: [plan, run, models]
    if: >-
      !cancelled() && needs.plan.result == 'success' &&
      (github.event_name == 'schedule' || github.ref_name == github.event.repository.default_branch)
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: write
      issues: write
    outputs:
      site: ${{ steps.upload.outcome }}
      # A re-run must not upload a second artifact of one name, and may re-run `deploy` alone.
      attempt: ${{ github.run_attempt }}
    steps:
      - uses: actions/checkout@v7
        with:
          # The branch as it is now, which may have moved since the night began.
          ref: ${{ github.ref }}
      - uses: ./.github/actions/install
      - uses: actions/download-artifact@v8
        with:
          pattern: part-*
          merge-multiple: true
          path: parts
      # From here on, one step's failure must not cost the others.
      - name: Merge
        if: ${{ !cancelled() }}
        run: tfrepro merge parts
      - name: Report
        if: ${{ !cancelled() }}
        env:
          DATE: ${{ needs.plan.outputs.date }}
          GITHUB_TOKEN: ${{ github.token }}
        run: >-
          tfrepro ci report parts --date "$DATE" --issue --models ${GPU:+"$GPU"}
          >> "$GITHUB_STEP_SUMMARY"
      - name: Commit
        if: ${{ !cancelled() }}
        run: |
          git config user.name 'github-actions[bot]'
          git config user.email '41898282+github-actions[bot]@users.noreply.github.com'
          git add results README.md
          if ! git diff --cached --quiet; then
            git commit --message 'Record the nightly run'
            git pull --rebase
            git push
          fi
      - id: site
        name: Build the site
        if: ${{ !cancelled() }}
        env:
          SITE_URL: ${{ vars.TFREPRO_SITE_URL }}
        run: >-
          tfrepro site _site --manual --repository "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
          --url "${SITE_URL:-https://$GITHUB_REPOSITORY_OWNER.github.io/${GITHUB_REPOSITORY#*/}}"
      - name: Build the manual
        if: ${{ !cancelled() }}
        run: uvx --constraints .ci/pins.txt nox --session docs -- _site/manual
      - id: upload
        if: ${{ !cancelled() && steps.site.outcome == 'success' }}
        uses: actions/upload-pages-artifact@v5
        with:
          name: site-${{ github.run_attempt }}
          path: _site

  deploy:
    needs: publish
    if: ${{ !cancelled() && needs.publish.outputs.site == 'success' }}
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
        with:
          artifact_name: site-${{ needs.publish.outputs.attempt }}
