asyncapi: 3.0.0
info:
  title: Landwatch
  version: '1'
  description: The JetStream stream `landwatch`. Delivery is at least once. Each receiving operation is
    named after its durable pull consumer.
defaultContentType: application/json
channels:
  ObjectCreated:
    address: landwatch.v1.object.created
    messages:
      ObjectCreated:
        payload:
          $ref: '#/components/schemas/ObjectCreated'
  FileArrived:
    address: landwatch.v1.file.arrived
    messages:
      FileArrived:
        payload:
          $ref: '#/components/schemas/FileArrived'
  UploadReceived:
    address: landwatch.v1.upload.received
    messages:
      UploadReceived:
        payload:
          $ref: '#/components/schemas/UploadReceived'
  SurveyIngested:
    address: landwatch.v1.survey.ingested
    messages:
      SurveyIngested:
        payload:
          $ref: '#/components/schemas/SurveyIngested'
  BlockReady:
    address: landwatch.v1.block.ready
    messages:
      BlockReady:
        payload:
          $ref: '#/components/schemas/BlockReady'
  BlockSegmented:
    address: landwatch.v1.block.segmented
    messages:
      BlockSegmented:
        payload:
          $ref: '#/components/schemas/BlockSegmented'
  SurveyMapped:
    address: landwatch.v1.survey.mapped
    messages:
      SurveyMapped:
        payload:
          $ref: '#/components/schemas/SurveyMapped'
  SurveyCompared:
    address: landwatch.v1.survey.compared
    messages:
      SurveyCompared:
        payload:
          $ref: '#/components/schemas/SurveyCompared'
  SiteChanged:
    address: landwatch.v1.site.changed
    messages:
      SiteChanged:
        payload:
          $ref: '#/components/schemas/SiteChanged'
  LayerUpdated:
    address: landwatch.v1.layer.updated
    messages:
      LayerUpdated:
        payload:
          $ref: '#/components/schemas/LayerUpdated'
  FindingsRaised:
    address: landwatch.v1.findings.raised
    messages:
      FindingsRaised:
        payload:
          $ref: '#/components/schemas/FindingsRaised'
operations:
  ingest_sends_ObjectCreated:
    action: send
    channel:
      $ref: '#/channels/ObjectCreated'
    tags:
    - name: ingest
  ingest_sends_FileArrived:
    action: send
    channel:
      $ref: '#/channels/FileArrived'
    tags:
    - name: ingest
  portal_sends_UploadReceived:
    action: send
    channel:
      $ref: '#/channels/UploadReceived'
    tags:
    - name: portal
  ingest_sends_UploadReceived:
    action: send
    channel:
      $ref: '#/channels/UploadReceived'
    tags:
    - name: ingest
  ingest_sends_SurveyIngested:
    action: send
    channel:
      $ref: '#/channels/SurveyIngested'
    tags:
    - name: ingest
  preprocess_sends_SurveyIngested:
    action: send
    channel:
      $ref: '#/channels/SurveyIngested'
    tags:
    - name: preprocess
  preprocess_sends_BlockReady:
    action: send
    channel:
      $ref: '#/channels/BlockReady'
    tags:
    - name: preprocess
  segment_sends_BlockSegmented:
    action: send
    channel:
      $ref: '#/channels/BlockSegmented'
    tags:
    - name: segment
  classify_sends_SurveyMapped:
    action: send
    channel:
      $ref: '#/channels/SurveyMapped'
    tags:
    - name: classify
  change-detect_sends_SurveyCompared:
    action: send
    channel:
      $ref: '#/channels/SurveyCompared'
    tags:
    - name: change-detect
  portal_sends_SiteChanged:
    action: send
    channel:
      $ref: '#/channels/SiteChanged'
    tags:
    - name: portal
  ingest_sends_SiteChanged:
    action: send
    channel:
      $ref: '#/channels/SiteChanged'
    tags:
    - name: ingest
  portal_sends_LayerUpdated:
    action: send
    channel:
      $ref: '#/channels/LayerUpdated'
    tags:
    - name: portal
  ledger-audit_sends_FindingsRaised:
    action: send
    channel:
      $ref: '#/channels/FindingsRaised'
    tags:
    - name: ledger-audit
  ingest_object-created_v1:
    action: receive
    channel:
      $ref: '#/channels/ObjectCreated'
    tags:
    - name: ingest
  ingest_file-arrived_v1:
    action: receive
    channel:
      $ref: '#/channels/FileArrived'
    tags:
    - name: ingest
  ingest_upload-received_v1:
    action: receive
    channel:
      $ref: '#/channels/UploadReceived'
    tags:
    - name: ingest
  preprocess_survey-ingested_v1:
    action: receive
    channel:
      $ref: '#/channels/SurveyIngested'
    tags:
    - name: preprocess
  preprocess_site-changed_v1:
    action: receive
    channel:
      $ref: '#/channels/SiteChanged'
    tags:
    - name: preprocess
  preprocess_survey-mapped_v1:
    action: receive
    channel:
      $ref: '#/channels/SurveyMapped'
    tags:
    - name: preprocess
  segment_block-ready_v1:
    action: receive
    channel:
      $ref: '#/channels/BlockReady'
    tags:
    - name: segment
  classify_block-segmented_v1:
    action: receive
    channel:
      $ref: '#/channels/BlockSegmented'
    tags:
    - name: classify
  change-detect_survey-mapped_v1:
    action: receive
    channel:
      $ref: '#/channels/SurveyMapped'
    tags:
    - name: change-detect
  change-detect_site-changed_v1:
    action: receive
    channel:
      $ref: '#/channels/SiteChanged'
    tags:
    - name: change-detect
  ledger-audit_survey-compared_v1:
    action: receive
    channel:
      $ref: '#/channels/SurveyCompared'
    tags:
    - name: ledger-audit
  ledger-audit_layer-updated_v1:
    action: receive
    channel:
      $ref: '#/channels/LayerUpdated'
    tags:
    - name: ledger-audit
  notifier_findings-raised_v1:
    action: receive
    channel:
      $ref: '#/channels/FindingsRaised'
    tags:
    - name: notifier
components:
  schemas:
    BlockReady:
      description: A block's image is stored, aligned and with its halo.
      properties:
        site:
          title: Site
          type: string
        survey:
          title: Survey
          type: string
        model:
          title: Model
          type: string
        mapping:
          description: Names one survey, on one grid, as read by one model.
          title: Mapping
          type: string
        block:
          title: Block
          type: string
      required:
      - site
      - survey
      - model
      - mapping
      - block
      title: BlockReady
      type: object
    BlockSegmented:
      description: A block's land cover is stored.
      properties:
        site:
          title: Site
          type: string
        survey:
          title: Survey
          type: string
        model:
          title: Model
          type: string
        mapping:
          description: Names one survey, on one grid, as read by one model.
          title: Mapping
          type: string
        block:
          title: Block
          type: string
      required:
      - site
      - survey
      - model
      - mapping
      - block
      title: BlockSegmented
      type: object
    FileArrived:
      description: A loose object is safe among the sources, and waits for the site to fall quiet.
      properties:
        site:
          title: Site
          type: string
      required:
      - site
      title: FileArrived
      type: object
    FindingsRaised:
      description: Findings are new, have grown or worsened, or were withdrawn.
      properties:
        site:
          title: Site
          type: string
        alert:
          title: Alert
          type: string
      required:
      - site
      - alert
      title: FindingsRaised
      type: object
    LayerKind:
      enum:
      - zones
      - register
      - assets
      - parcels
      - boundary
      title: LayerKind
      type: string
    LayerUpdated:
      description: The authority supplied a new version of a layer.
      properties:
        site:
          title: Site
          type: string
        kind:
          $ref: '#/components/schemas/LayerKind'
        number:
          title: Number
          type: integer
      required:
      - site
      - kind
      - number
      title: LayerUpdated
      type: object
    ObjectCreated:
      description: Something was put under `uploads/`. This is the object store's own notification.
      properties:
        Records:
          items:
            $ref: '#/components/schemas/S3Record'
          title: Records
          type: array
      required:
      - Records
      title: ObjectCreated
      type: object
    S3Entity:
      properties:
        object:
          $ref: '#/components/schemas/S3Object'
      required:
      - object
      title: S3Entity
      type: object
    S3Object:
      properties:
        key:
          description: Form-encoded.
          title: Key
          type: string
        eTag:
          default: ''
          title: Etag
          type: string
      required:
      - key
      title: S3Object
      type: object
    S3Record:
      properties:
        s3:
          $ref: '#/components/schemas/S3Entity'
      required:
      - s3
      title: S3Record
      type: object
    SiteChanged:
      description: A survey was revised, corrected or failed, a finding reopened, or a model assigned.
      properties:
        site:
          title: Site
          type: string
      required:
      - site
      title: SiteChanged
      type: object
    SurveyCompared:
      description: Each of a site's surveys has been compared with those before it.
      properties:
        site:
          title: Site
          type: string
      required:
      - site
      title: SurveyCompared
      type: object
    SurveyIngested:
      description: A survey passed its checks, and is not yet mapped as its site now requires.
      properties:
        site:
          title: Site
          type: string
        survey:
          title: Survey
          type: string
      required:
      - site
      - survey
      title: SurveyIngested
      type: object
    SurveyMapped:
      description: Every block of a survey has its footprints.
      properties:
        site:
          title: Site
          type: string
        survey:
          title: Survey
          type: string
        model:
          title: Model
          type: string
        mapping:
          description: Names one survey, on one grid, as read by one model.
          title: Mapping
          type: string
      required:
      - site
      - survey
      - model
      - mapping
      title: SurveyMapped
      type: object
    UploadReceived:
      description: A manifest was written, after all the files that it lists.
      properties:
        site:
          title: Site
          type: string
        upload:
          title: Upload
          type: string
        received_at:
          format: date-time
          title: Received At
          type: string
      required:
      - site
      - upload
      - received_at
      title: UploadReceived
      type: object
